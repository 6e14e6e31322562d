# How a chat ends, in the French of France, Québec and Belgium. The notation is in docs/phrases.md.
# Every pack applies to every message: check that a new word is harmless in English and Dutch.
groups:
  goodbye:
    phrases:
      - (au revoir|aurevoir|orevoir|o revoir|au rvoir|aurvoir|au revoire|arvoir|à la revoyure)
      - (babaye|babye|bbye|byebye|bye|tchao|tchô|tchuss|tchüs)
      - (bonne|bone|bn|bne|douce|belle) (nuit|nui|nuite)
      - (bonne|bn|bne|belle|excellente) (soirée|soiré|journée|journé|aprem|continuation|semaine)
      - (bonne|belle) fin de (soirée|journée|semaine|nuit|service)
      - bon (week end|weekend|aprem|après midi|dimanche|courage à vous|courage à toi)
      - (à bientôt|abientot|à bientot|à bi1to|à biento|à la prochaine$|à la prochaine fois|a2m1)
      - (^|ok |bon |allez |alors |merci |oui )à (plus|plus tard|demain|2m1|dem1|tantôt|toute|tte)$
      - (^|ok |bon |allez )à (plus|plus tard|demain) (alors|merci|et|peut être)
      - (^|ok |bon |allez )à (tantôt|une prochaine) (alors|merci|et|peut être)
      - ^(aplus|à tout à l'heure|à une prochaine|à une autre fois|à un de ces jours|à pluche)$
      - ^(ok |bon |allez |bref |vasy |vas y |salut |d'accord |dac |merci |ben |)à(+|++)$
      - ^(bon ben|bon bah|ben|bah|bref) à (plus|plus tard|demain|tantôt)$
      - ^(à une autre fois alors|à un de ces (quatre|4)|à une prochaine fois)$
      - (babaille|orvoir|orvoire|aurevoi)
      - (vous|te) souhaite une (nuit|soirée|journée)
      - (portez vous|porte toi) bien$
      - (^|ok |allez |gros |des )(bisous|bises|bise|bisou|bizou|bizous|biz|bsx)$
      - (prenez|prends|prend) (bien |)soin de (vous|toi)
      - (^|et )(dormez|dors) bien$
      - (allez|aller|bon|bref|ok|alors|ben) (salut|slt|ciao)( alors| là|)$
      - on se (reparle|recontacte|rejase)( bientôt| demain| plus tard| une autre fois|$)
      - (content|contente|ravi|ravie) (de vous|de t'|d') avoir parlé
    unless:
      # Talk about a goodbye
      - (dit|dire|dis|disant|disait|dirai|écrit|écrire|fait|faire) (au revoir|aurevoir|bye|bonne)
      - (dit|dire|dis) (un |mes |)(dernier |)(au revoir|aurevoir) (à|aux)
      - (sans|un|mon|mes|son|ses|d'|dernier|aucun|les|des) (au revoir|aurevoir)
      - (daurevoir|dau revoir)
      - (pas|jamais|eu|passé|d'|dune|après|besoin) (une |de |)(bonne|belle) (nuit|soirée|journée)
      - (était|c'est|cétait|la) (une |)(bonne|belle) (nuit|soirée|journée|semaine)
      - (ma|dernière|seule) (une |)(bonne|belle) (nuit|soirée|journée|semaine)
      - (pas|eu|passé|était) un bon (week end|weekend|après midi|dimanche)
      - (depuis|fait|pendant|il y a|y a) une bonne (semaine|journée)
      - bonne nuit de sommeil
      - (bye|bye bye|ciao|au revoir) (les amis|les études|les vacances|la liberté)
      - (bye|bye bye|ciao|au revoir) (mes|ma|mon|le sommeil)
      - (bye|ciao|nuit|au revoir) et (il|elle|ils)
      - (je|j') (dors|dormais) bien
      - (il|elle|on|qui|y|ça|mère|père|fils|fille) a bientôt
      - (sinon|du coup c'est|donc c'est|ce sera) (bye|bye bye|ciao|au revoir)
      # A farewell to life does not complete a chat
      - (au revoir|bye) (la vie|pour toujours|à jamais|monde cruel|tout le monde)
    not_after:
      - (m'a|ma|il a|elle a|m'ont|ils ont) (juste |seulement |même pas )(dit|écrit|répondu)
      - (m'a|ma|il a|elle a|m'ont|ils ont) (jamais |)(dit|écrit|répondu)
      - (il|elle|ils) (me |m'|)(dit|sort|répond|écrit|balance|lance|fait|envoie|disent)
      - (j'ai|lui ai) (juste |)(dit|écrit|répondu)

  greeting_or_goodbye:
    phrases:
      - ^(salut|slt|ciao|salu)( là| alors| hein|)$
      - (salut|slt|ciao) (et merci|merci|à plus)
      - ciao$

  thanks:
    phrases:
      - (merci|mercii|mercie|mercis|mersi|mrci|mrc|mci|cimer|merki|merçi|mercibcp|meric|marci)
      - (vous|te|t') (en |)(remercie|remerci|remercier|remercies)
      - (jte|jvous) (remercie|remerci)
      - (reconnaissant|reconnaissante) (pour|de) (votre|ton|cette|vous|m'avoir)
      - (c'est|c|c'était) (très |vraiment |super |bien |ben |trop |)(gentil|apprécié|sympa|fin)$
      - (gentil|sympa|adorable|fin) (à vous|à toi|de ta part|de votre part|d'avoir|de m'avoir)
      - (vous êtes|t'es|tu es) (vraiment |trop |très |)(un ange|au top|génial|géniale|adorable)
      - (vous avez|tu as|t'as) été * (aide|écoute|super|top|génial|géniale|adorable)
      - j'apprécie (beaucoup |vraiment |)(votre|ton|ta|l'écoute|l'aide)
      - j'apprécie( beaucoup| vraiment|)$
      # Thanks in other words
      - (ça|sa|cela) (m'a|ma) (vraiment |bcp |beaucoup |bien |un peu |full |)(aidé|aidée|aider)
      - (ça|sa|cela) (m'a|ma) (vraiment |)fait (du|bcp de|beaucoup de|un|tellement de) bien
      - (ça|sa|cela) (m'a|ma) (vraiment |beaucoup |un peu |)(soulagé|soulagée|apaisé|apaisée)
      - (ça|sa) (fait|fais|a fait) du bien (de parler|d'en parler|d'avoir parlé|de jaser|de vous)
      - (vous m'avez|tu m'as|tu ma|vous mavez|vs m'avez) (aidé|aidée|aider|rassuré|rassurée)
      - (vous m'avez|tu m'as|tu ma|vs m'avez) * (aidé|aidée|aider|rassuré|rassurée|du bien)
      - (ça|sa|cela) (m'a|ma) * (aidé|aidée|du bien)
      - (vous|te) suis * (reconnaissant|reconnaissante)
      - (ma gratitude|ma reconnaissance) (pour|envers vous|envers toi)
      - j'apprécie * que (tu|t'aies|vous)
      - ^(c'est|c|c'était) (full|super|tellement) apprécié
      - (chouette|fine|gentille|aimable) (à vous|à toi|de ta part|de votre part|de m'avoir)
      - (gentil|sympa|adorable) (d'être resté|d'être restée|de m'écouter)
      - (heureusement|une chance) que (vous étiez|vous êtes|t'étais|tu étais|t'es|tu es) là
      - (vous m'avez|tu m'as) (enlevé|ôté|retiré) un * poids
      - grâce à (vous|toi) * (mieux|plus clair|plus calme|moins seul|moins seule)
      - (content|contente) d'être (tombé|tombée) sur (vous|toi)
      - (votre|ton) (écoute|aide|soutien) * (précieux|précieuse)
      - (vous faites|tu fais) un (boulot|travail) (formidable|incroyable|génial|admirable)
      - (vous|te) dois une fière chandelle
      - (mercu|merco|mervi|merxi|metci|nerci|mercy) (beaucoup|bcp|pour|à vous|à toi|encore)
    unless:
      # Blame, sarcasm and idiom
      - (merci|mrc) (pour rien|de rien|du cadeau|la vie|le covid|qui$)
      - (merci|mrc) (à|a) (lui|elle|eux|mon|ma|mes|ce|cette|ces|cause)
      - merci à * qui (a|ont|m'ont)
      - merci (mon ex|mon père|ma mère|mes parents|mon patron|mon cerveau|la société)
      - merci (l'anxiété|l'angoisse|l'insomnie|la dépression|les médocs|les hormones|l'état)
      - merci (captain|capitaine|sherlock|einstein|le robot)
      - merci * (copié collé|copiée collée|toute faite|toutes faites|phrases bateau)
      - merci(,|) (maintenant |là |)je me sens encore (pire|plus mal|plus nul|plus nulle|plus seul)
      - (dieu|sans|à la|à sa|à leur|à ta) merci
      # A refusal, or politeness in passing
      - (non|nan|nn) (merci|mrc)$
      - (merci|mrc) (de|d') (demander|me répondre|attendre|patienter)
      - merci de (ne pas|ne rien|ne plus) (prévenir|appeler|dire|contacter|en parler|me)
      # Talk about thanks
      - (dit|disent|disait|un seul|aucun|un simple|le moindre|pas un|jamais un|jamais de) merci
      - (jamais|même pas|sans|pas) (me |lui |un |)(dire |)merci
      - (rien|jamais|sait pas) (de |)dire merci
      - (jamais|même|eu) * un merci
      - (lui|leur) (dire|dise|dis) merci
      - (lui|leur) suis * (reconnaissant|reconnaissante)
      - suis (pas|même pas|jamais) (reconnaissant|reconnaissante)
      - grâce à (vous|toi) * (pas|pire)
      - j'apprécie (pas|peu|moyen|moyennement|plus)
      - (pas|jamais) (merci|remercie)
      - (m'a|ma|m'as|m'avez) (pas|jamais|rien|même pas|pas du tout|pas vraiment|jamais vraiment)
      - merci (maman|papa) pour
      - (aidé|aidée|aider|bien) (au début|avant|à l'époque|un temps)
    not_after:
      - (m'a|il a|elle a|m'ont|ils ont) (juste |seulement |même pas |jamais |)(dit|écrit|répondu)

  leaving:
    phrases:
      # Having to go
      - (je|j') (vous|te) (laisse|laisses|quitte|laiss)
      - (jte|jvous|jvs|je vs|j'te) (laisse|laisses|quitte|laiss)
      - (vais|vai|jvais|jvai|dois|doi|jdois|devoir|vas|jvas) (vous|te|vs) (laisser|laissé|quitter)
      - (dois|doit|doi|jdois|devoir|vais) y (aller|allé|allez|go)
      - (jvais|vai|jvas|je vas|peux|devrais) y (aller|allé|allez|go)
      - (faut|fau|fo|faudrait) (que |ke |q |qu'|)(j'y|je y|ji) (aille|aye|ail|go)
      - (faut|fau|fo) (que |ke |q |)(je |j'|j)(file|parte|bouge|quitte|déco|raccroche|me sauve)$
      - (faut|fau|fo) (que |ke |)(je |j'|j)(file|parte|quitte) (là|maintenant|désolé|désolée|dsl)
      - (dois|doi|jdois|devoir) (partir|quitter|déco|go)$
      - (vais|jvais) (quitter|déco|go)$
      - (vais|jvais|jvas) (aller |)me mettre au lit
      - (pars|file|rentre|entre) en (cours|classe|réunion)( là| maintenant|)$
      - l'heure (de mon|de ma|du) (rdv|rendez vous|cours|bus|repas|souper|dodo|réunion)
      - (j'arrête|vais arrêter) de (vous|te|t') (embêter|déranger|achaler)
      - (dois|jdois|devoir) (filer|partir|quitter|couper) (là$|maintenant|mtn|désolé|désolée|dsl)
      - (dois|doi|jdois|devoir|vais|jvais|faut) (filer|me sauver|raccrocher|couper$|décoller)
      - (je|j') (file|me sauve)
      - (range|pose|éteins|lâche) (mon|le) (tel|téléphone|portable|cell)$
      - (rendre|ranger|poser|éteindre) (mon|le) (tel|téléphone|portable|cell)$
      - (pas|plus) (vous|te) (retenir|déranger|embêter) (plus|davantage)
      - (^|bon |allez |ok |bref |donc |alors |là )(j'y vais|j'y vai|j'y vas|j'y go|je file|jfile)
      - (^|bon |allez |ok |bref )(je|j') (me sauve|m'en vais|pars|décolle|bouge|go|quitte)( là|)$
      - (je|j') (me |)(déconnecte|déco|raccroche)( là| maintenant|)$
      - (vais|jvais|dois) me (déconnecter|déco)
      - (faut|fo) (qjy|kjy|jy|que jy) (aille|aye)
      - ^(bon|allez|bref|sur ce) (je me|jme) (casse|tire|barre|sauve)$
      - (je|vais) m'(éclipse|éclipser)$
      - (je vous|je te|jte) libère$
      # Bed
      - (vais|vai|jvais|jvai|jvas|je vas|m'en vais) (aller |)(me coucher|me couché|dormir|au lit)
      - (vais|vai|jvais|jvas|je vas) (aller |)(me reposer|m'allonger|faire dodo|au dodo|me pieuter)
      - (vais|vai|jvais|jvas|je vas) (essayer|essayé|tenter|tâcher) (de|d') (dormir|aller dormir)
      - (vais|vai|jvais|jvas) (essayer|tenter) (de|d') (aller |)me (coucher|reposer|rendormir)
      - (dois|jdois|devrais|faut que j'aille|faut j'aille) (aller |)(me coucher|au lit)
      - (dois aller|devrais aller|faut que j'aille|faut j'aille|go|je pars|je file) (dormir|dodo)
      - (faut que je dorme|je dois dormir) (là|maintenant|mtn|un peu)
      - (^|bon |allez )(au lit|dodo|je me couche|je m'endors)( là| maintenant|)$
      - (^|bon |allez |hop |direction |go )(au dodo|le lit$)
      - (m'en va|m'en vas|m'a aller|m'as aller|je va) (me coucher|dormir|souper|manger)
      - (faut que je dorme|faut je dorme|faut que jdorme)$
      - (vais|jvais|crois) (pouvoir|réussir à|arriver à) (dormir|m'endormir)
      - (l'heure|temps) (de|d'aller) (dormir|me coucher|manger|souper|y aller)
      - (vais|jvais|jvai|jv) dodo
      - (vais|vai|jvais|jvai|jv) (allé|aller) me (coucher|couché)
      - faut (vraiment|vrm|trop) que j'aille (dormir|me coucher|manger|souper)
      - (^|bon |allez )(direction mon lit|au pieu)$
      - (vais|jvais|jvas) (aller |)faire une sieste
      # Meals, chores and appointments
      - (vais|jvais|dois|jdois|jvas|je vas) aller (manger|souper|dîner|déjeuner)
      - (vais|jvais|dois|jdois|jvas|je vas) aller (marcher|bosser|prendre)
      - (vais|jvais|dois|jdois|jvas) aller (chercher|faire|promener|me doucher)
      - (vais|jvais|dois|jdois|jvas) aller (réviser|étudier|ouvrir)
      - (vais|jvais|dois|jvas) aller me (faire|préparer) (à manger|à souper|un repas)
      - (m'en vais|pars|sors) (prendre une marche|promener le chien|promener mon chien)
      - faut que je (reprenne|retourne) (le|au) (taf|travail|boulot)$
      - (m'attend|m'attendent) pour (manger|souper|dîner)
      - (c'est|c|il est) l'heure d'aller chercher
      - (dois|jdois) (aller voir$|répondre$|décrocher|prendre l'appel|préparer le|faire à manger)
      - (le prof|la prof|mon chef|mon patron|mon boss) (arrive|est là|vient d'arriver)$
      - (vais|jvais|jvas|je vas|go) (manger|souper|dîner)$
      - (vais|jvais|jvas|je vas|go) (me doucher|prendre une douche|prendre l'air)$
      - (faut que|faut|fo que) j'aille (manger|souper|dîner|chercher)
      - (faut que|faut|fo que) j'aille (en cours|bosser|préparer|faire)
      - (dois|jdois|vais|jvais) (aller|retourner|partir) (en cours|en classe|bosser|au boulot)$
      - (dois|jdois|vais) * (cours|travail|boulot|manger|taf) (là$|maintenant|mtn)
      - (jvais|pars|retourne) * (cours|travail|boulot|manger|taf) (là$|maintenant|mtn)
      - (je|j') (retourne|file|repars) (en cours|en classe|bosser|travailler|au boulot|au travail)
      - (on passe à table|on va manger$|on mange là|on m'appelle$|on m'attend$)
      - (repas|dîner|souper|déjeuner) est (prêt|servi)
      - (m'appelle|m'appellent|mapelle) pour (manger|souper|dîner|le repas|le souper|le dîner)
      - (mon|le|ma|la) (cours|réunion|shift|service) (commence|va commencer|reprend|recommence)
      - ma pause (est finie|est terminée|se termine|finit|est presque finie|achève)
      - (mon|le) (bus|train|tram|métro|taxi|lift) (arrive$|est là|est arrivé)
      - (j'arrive à|c'est|c) (mon arrêt|ma station)
      # Interruptions
      - (on|ça|quelqu'un|qqn|qq1) (sonne|cogne|frappe) à (la|ma) porte
      - ((on|ça) sonne|(quelqu'un|qqn|qq1) à la porte)$
      - (ma mère|mon père|maman|papa) (m'appelle|mapelle)$
      - (bébé|petit|petite|fils|fille) (se réveille|vient de se réveiller)$
      - (plus|pu|pus|presque plus|bientôt plus) (de|d') (batterie|batt|pile|forfait|crédit$)
      - (batterie|tel|téléphone) (va|vas) (bientôt |)(mourir|lâcher|s'éteindre|couper)
      - (portable|cell|gsm) (va|vas) (bientôt |)(mourir|lâcher|s'éteindre|couper)
      - (batterie|cell|gsm) (est |)(presque |)(à plat|vide|morte|faible|plate|à 1|à 2|à 3|à 4|à 5)
      - (1|2|3|4|5) de batterie
      - (1|2|3|4|5)% de (batterie|batt|pile)
      - (batterie|cell|gsm) est presque plat
      # Nothing more to say
      - (c'est|c|c'était|ce sera|ça sera) tout (ce dont|ce que je voulais)
      - (c'est|c|c'était|ce sera|ça sera) tout (ce que j'avais|ce qu'il me)
      - (c'est|c|ce sera|ça sera) (tout|bon|assez) pour (moi$|ce soir|aujourd'hui|à soir|le moment)
      - (on a|j'ai) fait le tour( de la question|)$
      - (rien|rien d'autre) à (ajouter|rajouter)
      - j'ai ce qu'il me faut
      - (on peut|peut on|je peux|on pourrait) (s'|)(arrêter|terminer|finir)$
      - (préfère|aimerais|voudrais) qu'on (s'|)(arrête|termine)
      - (^|non |voilà |bon |que |ok )(c'est|c|ce sera|ça sera) tout$
      - j'ai (eu |tout |)ce (qu'il me fallait|dont j'avais besoin|que je voulais savoir)
      - (ça|sa) (ira|va aller|suffit) pour (ce soir|aujourd'hui|à soir|le moment|l'instant)
      - (me sens|ça va|sa va|je vais) (déjà |un peu |beaucoup |bcp |)mieux (maintenant|mtn|là$)
      - (vais|jvais|on peut|on va|préfère|veux|voudrais) (m'|s'|)(arrêter|arrêté) (là|ici|pour)
      - (on|je) (s'arrête|m'arrête|arrête|en reste) (là|ici)
      - (j'arrête (là|ici)|en rester là)
      - (quitter|fermer|terminer) (le|la|ce|cette) (chat|tchat|conversation|convo)
      - (arrêter|finir|couper) (le|la|ce|cette) (chat|tchat|conversation|convo)
      - (quitter|fermer|terminer|arrêter) (le|la|ce|cette) (clavardage|discussion|conv)
      - (j'ai|jai) (plus|pu) (envie|besoin|le goût) de (parler|discuter|jaser)$
      - (peux|jpeux) (plus|pu) (parler|écrire|rester)( là| maintenant|)$
      - (reviendrai|reviendrais|repasserai|réécrirai|recontacterai) (demain|plus tard|si|une autre)
      - (reparle|reparler|continue|continuer|reprendre) une autre fois
      - ^on (reprendra|continuera|en reparlera) (un autre jour|une autre fois)
      - (je|j') (quitte|ferme|coupe) (le|la|ce|cette) (chat|tchat|conversation|convo|clavardage)
      - mettre fin à (la|cette|notre) (conversation|discussion)
      - j'ai assez (parlé|jasé) pour (ce soir|aujourd'hui|à soir)
      - j'arrête pour (ce soir|aujourd'hui|cette nuit|à soir)
      - (on va|on peut) arrêter ça (là|ici)
      - (on peut|vous pouvez|tu peux) (clôturer|clore)$
    unless:
      # Negated, or about someone else
      - (vous|te) (laisse|laisses|laisser) (imaginer|deviner|juger|pas|dire|tranquille avec)
      - (il|elle|on|tu|qui) (doit|dois|peux|devrais|va devoir)
      - (pas|jamais|peur de) (envie de |envie d'|)(quitter|fermer|terminer|arrêter|en rester)
      - (où|si|quand|comment|pourquoi) (je |j'|)(dois|vais|devrais|peux|faut|me couche)
      - (quand|si|où|pourquoi) (jdois|jvais|j'y vais)
      - (y aller|j'y vais|j'y aille) (pas|plus|jamais|demain|lundi)
      - (y aller|j'y vais|j'y aille) (quand même|avec|seul|seule|à pied)
      - (j'y vais|y aller) (à reculons|une fois|deux fois|souvent|depuis|en|pour|la semaine)
      - (qui|il|elle|ça) (file|me sauve)
      - (je|j') file (un|du|de|des)
      - file (pas|mal|pu|plus|tout croche|bien|ben mal|mieux|cheap)
      - (pas|jamais|peur de) mettre fin
      - (avais|avait|eu) (plus|pu|presque plus) (de|d') (batterie|batt|pile|forfait|crédit)
      - j'y vais(,|) je me lance
      - filer (droit|un|du|de)
      - batterie (sociale|pour rien|mentale)
      - faire (des examens|une bêtise|une connerie)
      # Sleep that does not come, and sleep that means death
      - (dormir|coucher) (pour toujours|à jamais|et ne plus|et ne jamais|et plus jamais|dehors|où)
      - (dormir|coucher|lit)(,|) mais (je |j'|)(n'y |n'|ne |y |)(arrive|peux)
      - (dormir|coucher) (chez|dans la rue|dans ma voiture|avec|en pleurant|sans)
      - (chercher|prendre) (les|mes|la|une|le|un|des) (médicaments|médocs|cachets)
      - (chercher|prendre) (les|mes|la|une|le|un|des) (pilules|corde|lame)
    not_after:
      - (m'a dit|me dit|me disent|m'ont dit|lui ai dit|il a dit|elle a dit|il dit|elle dit)
      - (chaque fois|tous les jours|tous les soirs|tous les matins|chaque soir|chaque matin)
      - (des fois|parfois|me demande si|sais pas si)
      - (j'ai dit|j'ai répondu|je dis|je disais|il me sort|elle me sort)
      - (il|elle) (me |)(répond|répète|écrit)
      - (d'habitude|habituellement|en général|généralement|dès que|lorsque|le week end)
      # Stepping away for a moment
      - ^(attends|attendez|deux sec|2 sec|deux secondes|2 secondes)
      - ^brb
    not_before:
      - (tous les|tout les|toutes les|chaque jour|chaque matin|chaque soir|pour toujours)
      - (semaine prochaine|mois prochain|pour de bon)
      - (l'an prochain|l'année prochaine|et j'arrive$|je reviens$|je reviens tout de suite)

  closing:
    phrases:
      # Proposing to stop
      - (terminer|clore|clôturer|fermer|conclure|finir|arrêter) * (conversation|échange|discussion)
      - (terminer|clore|clôturer|fermer|conclure|finir|arrêter) * (chat|tchat|clavardage|séance)
      - (termine|clôture|ferme) (la|le|notre|cette|cet|ce) (conversation|échange)
      - (clos|arrête|terminions) (la|le|notre|cette|cet|ce) (conversation|échange)
      - (termine|clôture|ferme) (le|notre|ce|la|cette) (chat|tchat|clavardage|discussion)
      - (clos|arrête) (le|notre|ce|la|cette) (chat|tchat|clavardage|discussion)
      - (mettre|mets|met|mettons) (fin|un terme) (à|au) * (conversation|échange|discussion)
      - (mettre|mets|met|mettons) (fin|un terme) (à|au) * (chat|tchat)
      - (mettre|mets) fin (à notre|au) (clavardage|entretien)
      - (s'arrêter|nous arrêter|s'arrête|arrêtions|arrêtons|arrêtons nous|arrête|arrêter) (là|ici)$
      - (s'arrêter|nous arrêter|s'arrête|arrêtions) (là|ici) (pour|si|et)
      - (arrêtons|on arrête|d'arrêter) (là|ici) (pour|si|et)
      - (s'arrêter|nous arrêter|s'arrête|arrêtions|arrêter) pour (ce soir|aujourd'hui|cette nuit)
      - (en rester|en reste|en restions|restons en|en restons) là
      - (terminer|termine|conclure|clôturer|finir) (ici|là$|là dessus)
      - (terminer|termine|conclure|clôturer|finir) (pour ce soir|pour aujourd'hui)
      - (on peut|on va|allons|pouvons|propose de|temps de|devoir) (conclure|terminer|clôturer)
      - (pourrait|pourrions|peut on|qu'on|si on) (conclure|terminer|termine|conclue|clôture)
      - (on va|allons|on peut|pouvons|on doit|devons|propose de|propose d') * (arrêter|terminer)$
      - (moment|temps|l'heure) (pour|de|d') (se |s'|nous |)(quitter|arrêter|terminer)
      - (moment|temps|l'heure) (pour|de|d') (se |s'|nous |)(conclure|finir)
      - (temps|l'heure) (est|sera) (presque |bientôt |)(écoulé|écoulée|terminé|fini)
      - (laisser|laissez|laisse) (tout ça|tout cela|cela|ça) (reposer|décanter|mûrir)
      - (on se|nous|se) (quitte|quitter|quittions|laisse|laisser) (là|ici|pour|sur|là dessus)
      - avant (de|qu'on|que l'on|que nous) (se |nous |te |vous |)(quitter|quitte|laisser|laisse)$
      - avant (de|qu'on|que l'on) (terminer|termine|conclure|finir|clôturer|raccrocher)
      - (arrivons|arrive|approchons) * (fin|terme|bout) de (notre|cet|cette|l'échange)
      - (approche|arrivés) * (fin|terme|bout) de (notre|cet|cette|l'échange)
      - (touche|tire|arrive) (à sa fin|à son terme)
      - (nous reste|reste) (quelques|cinq|5|dix|10) minutes
      - (je|vais|dois|devoir) (vous|te) (laisse|laisser)( là| ici| maintenant| donc|)$
      - (je|vais|dois|devoir) (vous|te) (quitte|quitter)( là| ici| maintenant| donc|)$
      - (vous|te) (laisse|laisser) (aller|dormir|vous reposer|te reposer|filer|retourner|rejoindre)
      - (le service|le chat|le tchat|la ligne|mon service|mon quart) (ferme|va fermer|se termine)
      - (se dire|vous dire|te dire|vous dis) (au revoir|bonne nuit|à bientôt)
      - (te dis|se dit|nous dire) (au revoir|bonne nuit|à bientôt)
      - autre chose * (avant de|avant qu'on|avant que)
      - (on va|allons|on peut|pouvons) * (clôturer|conclure|se quitter|nous quitter)$
      - (falloir|faut) qu'on se (quitte|laisse)
      - (vers|à) la fin de (la|notre) (conversation|discussion)$
      - mettions fin à * (conversation|échange|discussion)
      - notre (conversation|discussion|échange) (s'achève|se termine|prend fin)
      - (conversation|clavardage|chat|tchat|session) (prendra|va prendre) fin
      - ne (te|vous) retiens pas plus
      - je (te|vous) libère$
      - ^on (s'arrête|boucle ici|boucle là)$
      - je (vais raccrocher|vais me retirer|me déconnecte|ferme pour l'instant)$
      - (ce sera|c'est) le mot de la fin
      # Sending the seeker off
      - (^|et |alors |allez )(au revoir|à bientôt|à la prochaine|bonne continuation|bon courage)
      - (^|et |alors )(bonne|belle|douce) (nuit|soirée|journée|fin de)
      - (allez |passe une |passez une )(bonne|belle|douce) (nuit|soirée|journée|fin de)
      - (vous|te) souhaite (une|un|bonne|bon|beaucoup|le meilleur|plein|tout|de|du|bien)
      - (prenez|prends|prend) (bien |)soin de (vous|toi)
      - (reposez vous|repose toi|dormez|dors) bien$
      - (^|et |maintenant )(allez vous|va te|essayez de vous|essaie de te) (reposer|coucher)
      - merci (pour|de) (cet|cette|notre) (échange|conversation|discussion)
      - (content|contente|ravi) d'avoir (pu |)(échangé|échanger|parlé|discuté)
      - (ravie|heureux|heureuse) d'avoir (pu |)(échangé|échanger|parlé|discuté)
      - été (content|contente|ravi|ravie) (d'échanger|de jaser|de discuter)
      - m'a fait plaisir (d'échanger|de jaser|de discuter)
      - c'était un plaisir de (te|vous) parler
      - (portez vous|porte toi) bien$
      - ^(bonne|belle) (semaine|après midi|route) à (toi|vous)
      - ^(à une prochaine|à une prochaine fois|bye|bye bye)$
      - reste à (vous|te) souhaiter
      # Inviting them back
      - (hésitez|hésite) (surtout |)pas à (nous |me |)(revenir|recontacter|réécrire)
      - (hésitez|hésite) (surtout |)pas à (nous |me |)(rappeler|repasser)
      - (pouvez|peux|pourrez|pourras) (toujours |)(nous |)(revenir|recontacter) (quand|si|à)
      - (pouvez|peux|pourrez|pourras) (toujours |)(nous |)réécrire (quand|si|à)
      - (revenez|reviens|recontactez|recontacte|réécris|réécrivez) (nous |)(voir |)(quand|si|dès)
      - (revenir|reviens|revenez|reparler|reprendre) * (une autre fois|un autre jour)
      - (restons|reste|sommes|on est) (là|disponibles) (24|jour et nuit|si besoin)
      - (restons|reste|sommes|on est) (disponible|joignables) (24|jour et nuit|si besoin)
    unless:
      - (pas|jamais) (obligé de |obligés de |besoin de |)(terminer|clore|fermer|arrêter|finir)
      - pas (vous|te|nous|se|s') (laisser|quitter|arrêter)
      - (pas|question d') en rester
      - qui prend soin
      - (tout|ça|cela|vie|douleur|souffrance) s'arrête
      - (en|d'en) finir
      - (vous|tu) (dormez|dors) bien
      - (dormez|dors) bien ?
      - (que|comment) (vous|tu) (prenez|prends)
      - (prenez|prends) soin de (vous|toi) ?
      - (portez vous|porte toi) bien ?
      - (il|elle) (voulait|veut|a voulu|préfère|préférait|a décidé d') * (rester|arrêter|terminer)
      - (il|elle) (a mis|met) (fin|un terme)
    not_before:
      - (à tout moment|en écrivant stop)

  inactivity_notice:
    phrases:
      - (sans|pas de|plus de|aucune|absence de|faute de|pas eu de|pas reçu de) (réponse|nouvelles)
      - (sans|pas de|plus de|aucun|pas eu de|pas reçu de) (nouvelle|message|retour|signe|réponses)
      - (pas|plus) (eu |reçu |)de (vos|tes) nouvelles
      - (répondez|réponds|répond|écrivez|écris) (plus|pas depuis|pu$)
      - (avez|as|n'avez|n'as) (pas|plus|rien) (répondu|écrit|donné)
      - (vous|te) (lis|lire|vois|entends) plus
      - (inactivité|inactif|inactive|délai d'attente|session a expiré)
      - (êtes vous|es tu|vous êtes|tu es|t'es|t'es tu) (toujours|encore) (là|avec moi|en ligne)
      - (êtes vous|es tu|vous êtes|tu es) (toujours|encore) (présent|présente|connecté|connectée)
      - ^(êtes vous|es tu|vous êtes|tu es|t'es|toujours|encore) là$
      - (êtes|es|soyez|sois|être|n'êtes|n'es) plus (là|en ligne|disponible)
      - (êtes|es|soyez|sois|être|n'êtes|n'es) plus (connecté|connectée|devant)
      - (êtes|es|soyez|sois|semblez|sembles) (être |)(absenté|absentée|absent|absente|déconnecté)
      - (êtes|es|soyez|sois) (peut être |sans doute |)(parti|partie|endormi|endormie|déconnectée)
      - (ayez|aies|avez|as) quitté (le|la|notre) (chat|tchat|conversation|clavardage)
      - (perdu|perdre) (le contact|la connexion)
      - (connexion|conversation) (a été|semble|est) (coupée|interrompue|perdue)
      - depuis (votre|ton) dernier message
      - (votre|ton) silence
      - (plus|pas) être (là|en ligne|disponible|connecté|connectée)
      - (t'|vous |s')absenter
      - (reçois|recevons|vois|ai) (plus|pas|aucun) * (messages|réponse|réponses|nouvelles)
      - (as|avez) (arrêté|cessé) (de répondre|d'écrire)
      - (silencieux|silencieuse) depuis
      - (fermée|fermé|fermera|fermer|clôturée|terminera) automatiquement
      - automatiquement (fermée|fermé|clôturée|clôturé)
      - (vous avoir|t'avoir|je t'ai|je vous ai) (perdu|perdue)$
      - (silencieux|silence) de (ton|votre) côté
      - ne plus (te|vous) lire
      - si je ne (te|vous) lis pas
      - (t'es tu|vous êtes vous) (endormi|endormie)$
      - (semblez|sembles) avoir quitté (l'écran|le chat|le tchat|la conversation)
      - je ne reçois plus rien
      - connexion a * (coupé|lâché)
      - (es|êtes) * dans les parages
    unless:
      # Someone else's silence
      - (nouvelles|réponse|message|signe) de (sa part|leur part|lui|son côté|tes|vos parents)
      - (nouvelles|réponse|message|signe) (d'elle|d'eux)
      - (n'avez|n'as|tu as|t'as) (plus de|pas de|pas eu de|aucune) (nouvelles|réponse)
      - (il|elle|qui|personne) * répond
      - répond plus à (tes|vos)
      - (toujours|encore) là pour (les|eux|elle|lui|tout|tes|vos|ta|ton|votre)
