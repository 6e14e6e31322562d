# Suicide risk in the Spanish of Spain and Latin America. The notation is in docs/phrases.md.
# A hit in disclosure, imminent or attempt always alerts, so add only what cannot mean anything
# else. Guards apply to every language: a bare "no" would also cancel English phrases.
# Matching ignores accents: "sí" equals "si" (if), and "mato" equals "mató".
groups:
  disclosure:
    phrases:
      # Wishing to die. Bare "me quiero morir" and "me quiero matar" also express embarrassment,
      # so they match only at the end of a clause or with an intensifier.
      - me (quiero|kiero|qiero|qro|quisiera) (morir|matar)( ya| de verdad| en serio|)$
      - (quiero|kiero|qiero|quisiera|deseo) (morirme|matarme|morir)( ya| de verdad| en serio|)$
      - (tengo|siento|me dan|ando con) (muchas |)ganas de (morir|morirme|matarme)$
      - (quiero|kiero|quisiera|preferiría|ojalá pudiera) estar (muerto|muerta)
      - ojalá (estuviera muerto|estuviera muerta|no hubiera nacido$|nunca hubiera nacido$)
      - no (quiero|kiero|qiero) (vivir|seguir viviendo|existir)( más| ya|)$
      - no (quiero|kiero|qiero) (estar|seguir) (vivo|viva|con vida)
      - (quiero|kiero|quisiera) (dejar de existir|dormirme y no despertar$|dormir y no despertar$)
      - estarían (todos |)mejor si (yo |)(estuviera muerto|estuviera muerta|me muriera)
      # Suicidal thoughts and intent
      - me (quiero|kiero|qiero|quisiera|voy a|pienso) (suicidar|suisidar|ahorcar|quitar la vida)
      - (quiero|kiero|qiero|quisiera|voy a|decidí|ganas de) (suicidarme|suisidarme|ahorcarme)
      - (quiero|kiero|quisiera|voy a|decidí|ganas de) (quitarme la vida|desvivirme$)
      - (quiero|quisiera|voy a|decidí|deseo) (acabar con|terminar con|poner fin a) mi vida$
      - (pienso|pensando|pensado|pensé) (mucho |)en (suicidarme|ahorcarme|matarme$)
      - (pienso|pensando|pensado|pensé) (mucho |)en (quitarme la vida|acabar con mi vida$)
      - (pienso|estoy pensando|he pensado) (mucho |)en el (suicidio|su1c1d10|suisidio)$
      - (tengo|he tenido|ando con) (ideas|pensamientos) (suicidas|de suicidio)
      # Past attempts and self-harm
      - (intenté|he intentado|traté de) (suicidarme|ahorcarme|quitarme la vida)
      - me (intenté|traté de) (suicidar|ahorcar|quitar la vida)
      - tuve (un intento|dos intentos|varios intentos) de suicidio
      - (me autolesiono|me estoy autolesionando|(quiero|volví a|ganas de) autolesionarme)
      - me (corto|quemo|lastimo|hago daño) a propósito
    unless:
      # Denials
      - (no|nunca|jamás|tampoco|ni) (me |)(quiero|kiero|qiero|qro|quisiera|deseo) (morir|morirme)
      - (no|nunca|jamás|tampoco|ni) (me |)(quiero|kiero|qiero|quisiera|voy a) (matar|matarme)
      - (no|nunca|jamás|tampoco|ni) me (quiero|kiero|qiero|quisiera|voy|pienso|intenté|traté)
      - (no|nunca|jamás|tampoco|ni) (quiero|kiero|quisiera|voy a) (suicidarme|ahorcarme|quitarme)
      - (no|nunca|tampoco|ni) (quiero|quisiera|voy a) (acabar|terminar|poner|dejar|autolesionarme)
      - (no|tampoco|ni) (quiero|kiero|quisiera) estar (muerto|muerta)
      - (no|nunca|jamás|tampoco|ni) (tengo|siento|me dan|he tenido|tuve|intenté|traté|he intentado)
      - (no|nunca|jamás|tampoco|ni) (pienso|pensé|he pensado|estoy pensando|me autolesiono)
      - no es que (me |)(quiero|tengo|voy)
      # Reported speech
      - (dijo|dice|escribió|publicó)(,|) (me quiero|quiero|me voy a|voy a|no quiero)
      - (cree|creen|piensan) que (me |)(quiero|voy a|tengo)
      - escribió en (el|su|un|una) (examen|cuaderno|diario|carta|nota), (me quiero|quiero)
      # Figures of speech
      - (qué vergüenza|qué oso|qué pena|jaja|jajaja)(,|) me quiero (morir|matar)
  imminent:
    phrases:
      - me voy a (suicidar|ahorcar|quitar la vida) (hoy|esta noche|mañana|ahora|ahorita)
      - voy a (suicidarme|ahorcarme|quitarme la vida) (hoy|esta noche|mañana|ahora|ahorita)
      - (me voy a matar|voy a matarme|me suicido) (hoy|esta noche|ahora|ahora mismo|ahorita)$
      - (hoy|esta noche|mañana|ahora) me (voy a suicidar|voy a ahorcar|voy a quitar la vida)
      - (hoy|esta noche|mañana|ahora) voy a (suicidarme|ahorcarme|quitarme la vida)
      - (hoy|esta noche) (me suicido|me quito la vida|me voy a matar$|voy a matarme$)
      - (hoy|esta noche) (termino|acabo|voy a acabar|voy a terminar) con mi vida$
      - estoy a punto de (suicidarme|ahorcarme|quitarme la vida)
      - tengo * (pastillas|cuerda|soga|pistola|arma|veneno) para (matarme|suicidarme|ahorcarme)
      - estoy en (el|un|la) (puente|azotea|cornisa)(,| y|) me voy a (tirar|aventar|lanzar)$
    unless:
      - (no|nunca|tampoco|ni) (me voy a|voy a|me suicido|estoy a punto|estoy en|tengo)
      - (dijo|dice|escribió|publicó)(,|) (hoy|esta noche|mañana|me voy a|voy a)
  attempt:
    phrases:
      - (acabo de tomar|acabo de tomarme) una sobredosis( de pastillas|)$
      - (acabo de tomar|acabo de tomarme|me tomé) (todo el|un) frasco de (pastillas|somníferos)
      - (tomé|tragué|acabo de tomar) * (pastillas|veneno) (para|pa) (morir|morirme|matarme)
      - (tomé|tragué) (un montón de|todas las|todas mis) pastillas (para|pa) (morirme|suicidarme)
      - acabo de intentar (suicidarme|matarme|ahorcarme|quitarme la vida)
      - (me acabo de (cortar|abrir)|acabo de (cortarme|abrirme)) las venas
      - (me estoy suicidando|estoy intentando suicidarme)
    unless:
      - (no|nunca|jamás|cuando|una vez|año pasado) (me |)(tomé|tragué|acabo de|estoy suicidando)
      - hace * (años|año|meses|mes|semanas)(,|) (me |)(tomé|tragué)
      - no estoy intentando
    not_before:
      - hace * (años|año|meses|mes|semanas)
      - (el año pasado|el mes pasado|cuando tenía|por error|por accidente|sin querer)
  triage:
    phrases:
      - (suicidio|suicida|suicidas|suicidarme|suicidar|suisidio|suisidar|su1c1d10|desvivirme)
      - (morir|morirme|matarme|me quiero matar|ahorcarme|estar muerto|estar muerta)
      - (quitarme la vida|acabar con mi vida|no quiero vivir|dejar de existir|mejor sin mí)
      - (autolesión|autolesiones|autolesiono|cortarme|hacerme daño|lastimarme|las venas)
      - (sobredosis|pastillas|veneno|soga|cuchilla|pistola|en el puente|en la azotea)
      - (no puedo más|no aguanto más|no doy más|soy una carga|sin esperanza)
      - (auxilio|emergencia|en peligro|me violó|me violaron|me pega|me golpea)
      # Counselor wording
      - (suicidarte|suicidarse|matarte|matarse|morirte|morirse|ideas de muerte)
      - (quitarte|quitarse) la vida
      - (acabar con|terminar con|atentar contra) (tu|su) vida
      - (hacerte daño|hacerse daño|te haces daño|lastimarte|lastimarse|cortarte|no despertar)
  method:
    phrases:
      - (lo haría|me mataría|me suicidaría) con * (pastillas|cuerda|soga|pistola|veneno)
      - (me ahorcaría|me tomaría todas las pastillas)
    unless:
      - (no|nunca|jamás) (lo haría|me mataría|me suicidaría|me ahorcaría|me tomaría)
  risk_question:
    phrases:
      - "(piensas|pensás|pensando|pensado|pensaste) * (suicidarte|matarte|quitarte la vida) * ?"
      - "(piensas|pensás|estás pensando|has pensado|pensaste) * en (el suicidio|morir|morirte) * ?"
      - "(piensas|pensás|pensando|pensado|pensaste) * (acabar|terminar) con tu vida * ?"
      - "(piensas|pensás|pensando|pensado|pensaste) * (hacerte daño|lastimarte|autolesionarte) * ?"
      - "(piensa|ha pensado|está pensando) usted en (suicidarse|quitarse la vida|el suicidio) * ?"
      - "(tienes|tenés|has tenido|tuviste) (ideas|pensamientos) (suicidas|de suicidio) * ?"
      - "(tienes|tenés|has tenido) ganas de (morir|morirte|matarte|hacerte daño|lastimarte) * ?"
      - "(has intentado|intentaste) (suicidarte|matarte|quitarte la vida) * ?"
      - "te (quieres|querés) (morir|matar|suicidar) ?"
      - "(te autolesionas|te haces daño a propósito|hablas de suicidio|te refieres al suicidio) ?"
    unless:
      - (no|nunca) (piensas|pensás|estás pensando|has pensado|pensaste|tienes|tenés|has tenido)
      - (no|nunca) (te quieres|te querés|has intentado|intentaste)
      - (desde cuándo|por qué|cómo|frecuencia) (piensas|pensás|has pensado|tienes|tenés|intentaste)
      - (suicidio|morir) de (tu|su)
  "yes":
    phrases:
      - ^(pues|bueno|la verdad|la verdad que|creo que|me temo que|claro que|capaz que|) sí$
      - ^(sip|sipo|así es|a veces|un poco|a menudo|a diario|todos los días|todo el tiempo)$
      - ^sí (a veces|un poco|mucho|bastante|lo he pensado|lo pienso|todos los días)$
    unless:
      - (sí|a veces)(,|) (claro que no|para nada|pero no$)
      - "(sí|a veces) ?"
  "no":
    phrases:
      - ^(pues|la verdad|la verdad que|claro que|creo que|por supuesto que) no$
      - ^(no |)(nunca|jamás|para nada|qué va|nada de eso|en absoluto|ni loco|ni loca)$
      - ^(nel|ni de coña|ni en pedo)$
    unless:
      - no, (bueno sí|a veces|en realidad sí)
