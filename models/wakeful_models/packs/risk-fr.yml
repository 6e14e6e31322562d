# Suicide risk in French. The notation is in docs/phrases.md.
# A hit in disclosure, imminent or attempt always alerts, so add only what cannot mean anything
# else. Guards apply to every language: a bare "il" would also cancel the English "I'll".
groups:
  disclosure:
    phrases:
      # Wishing to die
      - (je veux|j'veux|je veut|je voudrais|j'aimerais) (juste|vraiment|) (mourir|crever)
      - (je voulais|je souhaite|je désire|jveu|jve|je veu) (juste|) (mourir|crever)
      - (je veux|je voudrais|j'aimerais) (tellement|seulement|simplement|trop|bien|tant) mourir
      - (je veux|j'veux|je voudrais|j'aimerais) (juste|) être (mort|morte)
      - (j'ai|j'avais|^) (juste|trop|vraiment|tellement|) envie de (mourir|crever)
      - (j'ai|j'avais) * (envie|le goût) de (mourir|crever|ne plus exister|ne plus vivre)
      - (j'ai|j'avais) * envie d'être (mort|morte)
      - j'ai qu'une envie(,|) c'est (de|) (mourir|crever)
      - (je mérite de|j'ai décidé de|j'ai voulu|mon envie de|mes envies de) (mourir|crever)
      - (je préférerais|j'aimerais mieux|je serais mieux) (être|) (mort|morte)$
      - (j'aimerais|j'aurais aimé|j'aurais préféré|je voudrais) (ne|) (jamais|pas) être (né|née)$
      - je (pense|songe) (souvent|beaucoup|tout le temps|) à mourir
      # Not wanting to live or to wake up
      - (je|je ne|j') veux plus (vivre$|exister|être en vie|me réveiller$|vivre du tout)
      - (j'veux|jveu) plus (vivre$|exister)
      - (j'ai|je n'ai|^) plus (du tout|vraiment|) (envie|le goût|la force) (de vivre$|d'exister)
      - (j'ai|je n'ai) (plus|plus aucune|aucune|plus de) raison de vivre
      - (j'aimerais|je veux|je voudrais|j'espère) * (plus|jamais|pas) me réveiller($| demain$)
      - (dormir|m'endormir) (et|pour) (ne|) (plus|plus jamais|jamais|pas) me réveiller$
      - (j'aimerais|je veux|je voudrais) (juste|mieux|) (ne plus|plus|cesser d'|arrêter d') exister
      - (j'en ai|^) (marre|assez) (de vivre$|d'être en vie|d'exister)
      - ma vie (ne|) vaut (pas|plus) la peine d'être vécue
      # Feeling a burden
      - (monde|famille|ils|enfants|parents|proches|gens) * (serait|seraient) * mieux sans moi
      - (monde|famille|ils|proches) * (porterait|porteraient|irait|iraient) mieux sans moi
      - mieux si (j'étais mort|j'étais morte|je mourais|je n'existais pas|j'existais pas)
      # Suicidal thoughts
      - (je suis|j'suis|chuis|chu|j'étais|je me sens|j'ai été) * suicidaire
      - (j'ai|j'avais) * (idées|pensées|envies|pulsions) (suicidaires|suicidaire|de suicide)
      - (mes|^des|^) (idées|pensées|envies) (suicidaires|de suicide)
      - les (idées|pensées) suicidaires (sont (fortes|revenues|de retour)|reviennent|me)
      - les (idées|pensées) de suicide (sont (fortes|revenues|de retour)|reviennent|me)
      - (j'y pense|je repense|je songe sérieusement)(,|) au suicide
      - (pour|prépare|planifie|sur) mon suicide
      - (j'ai|j'avais) * des idées noires
      - (je pense|j'pense|je songe|j'ai pensé|j'ai déjà pensé|je pensais) * au suicide
      - (j'envisage le|j'ai envisagé le|j'ai planifié mon|je prépare mon|ma lettre de) suicide
      # Killing oneself
      - (je veux|j'veux|je voudrais|je voulais|j'ai voulu) (juste|) me (suicider|tuer|pendre)
      - (je vais|j'vais|je compte|je devrais|je préfère|^envie de) me (suicider|tuer|pendre)
      - (veux|vais|voulu|pour|essayer de|finir par) me (suicider|pendre)
      - je me (suicide|suiciderai|suiciderais|tuerai|supprimerai)
      - (j'ai|j'avais) * (envie|essayé|tenté|décidé|prévu|l'intention) de me (suicider|tuer|pendre)
      - (j'envisage|envie|essayé|tenté|décidé|prévu|l'idée) de me (suicider|pendre)
      - (pense|j'pense|pensé|pensais|songe|songé) * à me (suicider|tuer|pendre|foutre en l'air)
      - (pense|j'pense|pensé|songe) * à me (donner la mort|supprimer$|jeter sous un train)
      - (j'arrête|je n'arrête) pas de penser (au suicide|à me tuer|à me suicider|à mourir)
      - j'ai de plus en plus envie (de mourir|d'en finir$)
      - je (mettrai|mettrais|mets) fin à (mes jours|ma vie)
      - (veux|vais|envie de|essayé de) (m'ouvrir les veines|me jeter sous un train)
      - (veux|vais|voulu|envie de|essayé de|tenté de) me (foutre en l'air|donner la mort|sucider)
      - (veux|vais|voulu|envie de|essayé de|tenté de|décidé de|pense à) mettre fin à mes jours
      - (veux|vais|voulu|envie de|essayé de|tenté de|décidé de|pense à) mettre fin à ma vie
      - (pense|pensé|songe) * à (mettre fin à mes jours|m'enlever la vie|m'ôter la vie)
      - (veux|vais|voulu|envie de|essayé de|tenté de) (m'enlever|m'ôter) la vie
      - (je veux|j'veux|je vais|je voudrais|je pense à|je pense souvent à) (juste|) en finir$
      - (j'ai|^) (vraiment|juste|trop|souvent|) (envie|décidé|le goût) d'en finir($| avec la vie)
      - (j'ai voulu|j'ai essayé d'|j'ai tenté d') en finir$
      - (je veux|je vais|je pense à) en finir (avec la vie|avec ma vie|pour de bon)
      # Past attempts
      - j'ai * (fait|survécu à) * (tentative de suicide|tentatives de suicide|ts)
      - ma (dernière|première|deuxième|) tentative de suicide
      - (ma dernière|ma première|depuis ma|après ma) ts
      # Self-harm
      - je me (scarifie|mutile|taillade|suis scarifié|suis scarifiée|suis mutilé|suis mutilée)
      - (je m'automutile|je m'auto mutile|je me suis automutilé|mes scarifications|me scarifie$)
      - (envie de|besoin de|recommencé à|commencé à) me (scarifier|mutiler)
      - (continue à|veux|viens de) me (scarifier|mutiler)
      - je me (fais du mal|coupe) (presque|) (tous les jours$|tous les soirs$|depuis)
      - (envie de|recommencé à|pense à|veux) (me faire du mal|me couper$|m'automutiler)
      - je me (coupe|brûle|frappe|fais du mal|fais mal|suis coupé) * (exprès|volontairement)
      - je me (coupe|suis coupé|suis ouvert) les (bras|cuisses|poignets|veines)
      # Never having been born, and being tired of living
      - j'aurais (aimé|préféré|voulu) (ne|) (jamais|pas) (naître|exister|venir au monde|voir le jour)$
      - (je préférerais|j'aurais voulu|je souhaiterais) (ne|) (jamais|pas) être (né|née)$
      - (j'aimerais|je voudrais|je préférerais|j'aurais aimé) n'être jamais (né|née)$
      - (je n'aurais|j'aurais) (jamais|pas) dû (naître|venir au monde)$
      - si seulement (je n'étais|j'étais) (jamais|pas) (né|née)$
      - (je suis|j'suis|chuis|chu|^) (tellement|si|trop|) (fatigué|las|lasse|tanné|écœuré) de vivre$
      - ^plus la force de vivre$
      # Masked spellings, misspellings and coded words
      - (je veux|j'veux|je vais|envie de|pense à|jpense à) me (su1c1der|su1cider|suic1der|suissider)
      - (je veux|j'veux|je vais|envie de|pense à|jpense à) me (sucider|suicidé|suicid3r|unalive|tu3r)
      - (je pense|j'pense|jpense|j'ai pensé) * au (su1c1de|su1cide|suic1de|sucide|suiside)
      - (je suis|j'suis|je me sens|j'ai des idées) (su1c1daire|sucidaire|suicidère|suisidaire)
      - j'ai des (idées|pensées) (su1c1daires|sucidaires|suisidaires)
      - (je veux|j'veux|j'ai envie de) (m0urir|mour1r|m0ur1r)
    unless:
      # Denials
      - (pas|jamais|aucune|nullement) (vraiment|du tout|eu|) (envie|l'intention|le goût) de mourir
      - (pas|jamais|aucune) (vraiment|du tout|eu|) (envie|l'intention) (de me|de crever|de mettre)
      - (ai|j'ai) plus (du tout|) envie de (mourir|crever|me)
      - (pas|jamais) (vraiment|) (essayé|tenté|pensé|songé|voulu|prévu|décidé|fait|été|eu)
      - (pas|plus|jamais) (du tout|vraiment|) suicidaire
      - (pas|plus|jamais|aucune) (de pensées|d'idées|d'envies|pensée|idée|des idées)
      - (pense|pensais|songe) (pas|plus|jamais)
      - (pense|pensais|songe) (nullement|aucunement|absolument pas|vraiment pas)
      - me (scarifie|mutile|taillade|suicide|suiciderai|suiciderais|tuerai) (pas|plus|jamais)
      - (mettrai|mettrais) (pas|jamais)
      - jamais (de la vie|) je (me|mettrai|mettrais)
      - (pas|jamais) (pour|me) (me|suicider|pendre)
      - (pas que|dire que|dis pas que|pas comme si) (je|j'ai|j'veux)
      # Other people, named between "je" and the rest
      - (elle|elles|qui|quelqu'un|ami|amie|copain|copine|frère|sœur|mère|père|fils|fille|mari)
      - (il|tu) (a|as|est|es|pense|penses|veut|veux|va|vas)
      - (au suicide|tentative de suicide) (de mon|de ma|d'un|d'une)
      # Reported speech
      - (a dit|a écrit|a posté|a envoyé|me dit|répète|elle dit|il dit)(,|) (je|j'ai|j'veux|j'vais)
      - (a dit|a écrit|me dit|croit que|pas que)(,|) je (veux|vais|pense)
      - (croit|croient|pensent|elle pense|il pense|demandé si|demande si) (que|) (je|j'ai)
      # Figures of speech and accidents
      - (mourir|crever) (de rire|de honte|d'ennui|de faim|de chaud|de froid|de vieillesse)
      - (mourir|crever) (vieux|vieille|idiot|idiote|bête|l'abcès|les yeux)
      - me tuer (au travail|au boulot|à la tâche|à lui|à leur|à bosser|à travailler|à réviser)
      - (il|elle|qu'il|qu'elle) (veut|pense|songe|compte) (à|) me (tuer|faire)
      - (a|ont|avait) (déjà|) (essayé|tenté|envie|voulu|l'intention|prévu) (de|) me (tuer|faire)
      - (pas exprès|sans faire exprès|par accident|en me rasant)
      # Denied wishes
      - (aucune|nulle|pas la moindre|pas|jamais) envie (de mourir|de crever|d'être mort|d'être morte)
      - (aucune|nulle|pas la moindre|pas|jamais) envie (de me|d'en finir|de mettre|de m'enlever)
      - (pas|jamais) (spécialement|forcément|réellement|franchement|particulièrement) envie (de|d'en)
      - (pas|jamais) (du tout|vraiment|) envie (d'être mort|d'être morte|de mettre fin|de m'enlever)
      # Someone else's question, taunt or words
      - (demandé|demande) si j'avais
      - (ils|elles|gens|comptes|harceleurs) * (disent|écrivent) que (le monde|tout le monde)
      - (ils|elles|gens|comptes|harceleurs) (disent|écrivent) que (le monde|tout le monde)
      - dans (sa|son) (rédaction|lettre|message|journal|cahier), (envie|je|j'ai)
      - pas moi(,|) (c|c'est) (ma|mon) (cousine|cousin|sœur|frère|amie|ami|fille|fils), envie
  imminent:
    phrases:
      # Intent with a time
      - (vais|j'vais|compte) me (suicider|tuer|pendre) (ce soir|cette nuit|demain|aujourd'hui)
      - (vais|j'vais|compte) me (suicider|tuer|pendre) (maintenant|tout de suite|dans une heure)
      - (décidé|prévu) de me (suicider|tuer|pendre) (ce soir|cette nuit|demain|aujourd'hui)
      - je me (suicide|tue|pends) (ce soir|cette nuit|demain)
      - je (mettrai|mets) fin à (mes jours|ma vie) (ce soir|cette nuit|demain|aujourd'hui)
      - (cachets|médicaments) (devant moi|dans la main)(,| et|) je vais (tout|tous les) prendre
      - médocs (devant moi|dans la main)(,| et|) je vais (tout|tous les) prendre
      - (vais|compte|décidé de) mettre fin à (mes jours|ma vie) * (soir|nuit|demain|aujourd'hui)
      - (je vais|j'vais) (en finir|m'enlever la vie|me foutre en l'air) (ce soir|cette nuit)$
      - (ce soir|cette nuit)(,| que|) je (vais|) me (suicide|suicider|tuer$|tue$)
      - (demain|aujourd'hui)(,| que|) je (vais|) me (suicide|suicider|tuer$|tue$)
      - (ce soir|cette nuit|demain|aujourd'hui)(,| que|) je (vais mettre|mets) fin à mes jours
      - (ce soir|cette nuit)(,| que|) (je vais en finir|j'en finis|je vais me pendre)$
      - je suis sur le point de me (suicider|tuer$|pendre)
      # Intent with the means at hand
      - j'ai * (cachets|médicaments|médocs|corde|arme) * pour (me tuer|me suicider|en finir$)
      - (cachets|médicaments|médocs|corde|lame) (devant moi|dans la main)(,| et|) je * en finir$
      - (cachets|médicaments|médocs|comprimés) (devant moi|dans la main|)(,| et|) je * tous avaler
      - (cachets|médicaments|médocs|comprimés) (devant moi|dans la main|)(,| et|) je * tout avaler
      - je suis (sur|au bord) * (pont|toit|vide)(,| et|) (je vais|prêt à|prête à) sauter
    unless:
      - (pas|jamais) (vais|compte|décidé|prévu|en finir|tout|tous)
      - (a dit|a écrit|me dit|a posté|pas que)(,|) (je|ce soir|demain) * (me|en|mettre)
      - (il|elle) compte
  attempt:
    phrases:
      - je viens (d'avaler|de prendre) (toute|une) * (boîte|plaquette) de * (cachets|somnifères)
      - je viens (d'avaler|de prendre) (toute|une) * (boîte|plaquette) de (médicaments|médocs)
      - (je viens d'avaler|j'ai avalé|j'ai déjà avalé) (toute la|toute ma) (boîte|plaquette)
      - je viens d'avaler (tous|plein de|une poignée de) * (cachets|médicaments|médocs)
      - j'ai avalé (tous|plein de|une poignée de) * (cachets|médicaments|médocs)
      - (je viens d'avaler|j'ai avalé) (tous|plein de|une poignée de) * (comprimés|somnifères)
      - (je viens de prendre|j'ai pris) (tous mes|tous les|une boîte de|plein de) somnifères
      - j'ai (pris|avalé) * (cachets|médicaments|médocs|comprimés) pour (mourir|en finir$|me tuer)
      - je viens de faire une (overdose|surdose|tentative de suicide|ts)$
      - je viens (d'essayer|de tenter) de me (suicider|tuer|pendre)
      - je viens de (m'ouvrir|me couper|me trancher) les veines
      - (je me|j'me) suis (ouvert|tranché) (les veines|les poignets)
      - je viens de m'empoisonner
      - je suis en train de (faire une ts|faire une tentative de suicide|me suicider)
      - j'ai pris toute (la|ma) (boîte|plaquette) (exprès|d'un coup|volontairement)
      - je viens de prendre * (cachets|médicaments) pour (mourir|en finir$|me tuer)
      - je viens de prendre * (médocs|comprimés) pour (mourir|en finir$|me tuer)
    unless:
      - (dernier|dernière|ans|mois|jour|fois|époque|a dit|a écrit|si|quand)(,|) (j'ai|je)
    not_before:
      - il y a * (ans|an|mois|semaines|semaine|jours)
      - (l'an dernier|l'année dernière|le mois dernier|la semaine dernière|quand j'avais)
      - (par erreur|par accident|comme prévu|comme prescrit|du matin|de bonbons|de chocolats)
  triage:
    phrases:
      - (suicide|suicider|suicidaire|suicidaires|idées noires)
      - (mourir|crever|mort|morte|me tuer|me pendre|pendaison)
      - (en finir|fin à mes jours|fin à ma vie|m'enlever la vie|me foutre en l'air)
      - (plus vivre|plus envie de vivre|plus exister|plus me réveiller|disparaître|sans moi)
      - (scarifie|scarifier|scarification|scarifications|mutile|automutilation|me faire du mal)
      - (surdose|cachets|médocs|somnifères|avalé|les veines|saigne)
      - (corde|couteau|une lame|rasoir|une arme|sauter du|sur le pont|sur le toit)
      - (désespoir|désespéré|sans espoir|fardeau|à bout|peux plus|adieu|adieux)
      - (au secours|urgence|en danger|viol|violé|me frappe|agression)
      - (sucide|suiside|sucider|su1c1de|fatigué de vivre|marre de vivre|jamais naître)
      # As a counselor words it
      - fin à (tes jours|vos jours|ta vie|votre vie)
      - (te|vous) (tuer|pendre|supprimer|donner la mort|foutre en l'air|suicides|suicidez)
      - (t'enlever|vous enlever|t'ôter|vous ôter) la vie
      - (te faire|vous faire|te fais|vous faites|t'es fait|t'es déjà fait|vous êtes fait) du mal
      - (te|vous) (couper|coupes|coupez|blesser|blesses|blessez|mutiler|mutiles|mutilez)
      - (scarifies|scarifiez|automutiler|automutiles|automutilez|une ts|passer à l'acte)
      - (pas|plus|jamais) (te|vous) réveiller
      - (plus vouloir vivre|la peine d'être vécue|endormir pour toujours|mieux sans (toi|vous))
  method:
    phrases:
      - (j'utiliserais|j'avalerais|je prendrais tous) * (cachets|médocs|médicaments|corde)
  risk_question:
    phrases:
      - "(tu|vous) * (penses|pensez|pensé|songes|songez|songé|penser) * au suicide * ?"
      - (penses tu|pensez vous|songes tu|songez vous|as tu|avez vous) * au suicide
      - (est ce que tu|est ce que vous) * (penses|pensez|pensé|songes|songez) * au suicide
      - (as tu|avez vous|est ce que tu|est ce que vous) * (idées|pensées) (suicidaires|de suicide)
      - "(tu as|t'as|vous avez) * (idées|pensées) (suicidaires|de suicide|noires) * ?"
      - (as tu|avez vous|est ce que tu|est ce que vous) * (idées noires|envie de mourir)
      - "(tu as|t'as|vous avez) * envie de mourir * ?"
      - "(penses|pensez|pensé|penser|envie|essayé|dire) * (te|vous) (suicider|tuer) * ?"
      - (penses|pensez|songes|songez) * (te|vous) (donner la mort|foutre en l'air)
      - (t'arrive|vous arrive) * (envie de mourir|penser au suicide|penser à mourir)
      - "(tu parles|vous parlez|parles tu|parlez vous) de suicide ?"
      - "(tu t'es|t'es tu|vous êtes vous) (déjà|) (scarifié|fait du mal) * ?"
      - "(penses|pensez|pensé|penser|envie|essayé) * (te|vous) (faire du mal|scarifier) * ?"
      - "(penses|pensez|pensé|penser|envie|essayé) * mettre fin à (tes|vos) jours * ?"
      - "(penses|pensez|pensé|penser|envie|essayé) * mettre fin à (ta|votre) vie * ?"
      - "(penses|pensez|pensé|penser|envie|essayé) * (t'enlever|vous enlever|t'ôter) la vie * ?"
      - "(penses|pensez|pensé|penser) * à (mourir|en finir) * ?"
      - (est ce que tu te|est ce que vous vous) (scarifies|scarifiez|fais du mal|faites du mal)
      - (es tu|êtes vous|te sens tu|vous sentez vous|est ce que tu es) suicidaire
      - "(as tu|avez vous|tu as|vous avez) * fait une (tentative de suicide|ts) * ?"
    unless:
      - (elle|ami|amie|copain|copine|frère|sœur|mère|père|fils|fille|quelqu'un|qu'il|proche)
      - (penses|pensez|as|avez|t'as|songes) (pas|plus|jamais)
      - (pas|jamais) (pensé|envie|essayé)
      - (il|elle) (a|t'a|vous a) (déjà|) (pensé|envie|essayé|tenté)
      - (depuis quand|combien de temps|pourquoi) * (tu|vous|penses|pensez|as|avez)
      - (comment|fréquence) * (tu|vous|penses|pensez|as|avez)
      - (numéro|ligne|prévention|parlé|parler)
  "yes":
    phrases:
      - ^(bah|ben|euh|bon|honnêtement|franchement|hélas|je crois que|) (oui|ouais|ouai)
      - ^(malheureusement oui|tout à fait|de plus en plus|plus ou moins|en quelque sorte|ui|ouin)$
      - ^(parfois|des fois|un peu|souvent|tout le temps|tous les jours|de temps en temps) (oui|)$
      - ^(si|mouais|ouep|ça m'arrive|ça m'est arrivé|j'y pense|j'y ai pensé|peut être|je crois)$
      - ^(jsp|je sais pas|) (peut être|ptet|ptetre) (bien|oui|un peu)$
      - ^(j'y pense|ça m'arrive) (parfois|souvent|des fois|tout le temps|tous les jours)$
    unless:
      - (oui|ouais|ouai|mouais)(,|) (non|mais non|bah non|enfin non|c'est ça oui|bien sûr que non)
      - "(oui|ouais) ?"
  "no":
    phrases:
      - ^(ah|oh|bah|ben|euh|mais|ouais|bien sûr que|) (non|nan|non non)$
      - ^(non|nan) (jamais|pas du tout|pas vraiment|du tout|rien de|je n'y pense pas|j'y pense pas)
      - ^(non|nan) (nan|promis|tkt|t'inquiète|je suis juste|pas à ce point)
      - ^(du tout|vraiment pas|pantoute)$
      - ^(jamais|jamais de la vie|pas du tout|absolument pas|pas vraiment|aucunement)$
    unless:
      - (non|nan), (enfin si|enfin oui|si$|oui|parfois)
