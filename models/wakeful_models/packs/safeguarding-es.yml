# Safeguarding concerns in Spanish. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
groups:
  safeguarding:
    not_after: [como si, soñé que]
    unless: [(no|nunca|jamás|nadie) (me|abusó|abusa|fui|quieren)]
concerns:
  danger_abuse:
    phrases:
      - (me violó|me violaron|fui (violada|violado)|(abusó|abusa) sexualmente de mí)($| cuando| ayer| anoche| y)
      - mi (papá|padre|mamá|madre|padrastro|madrastra|marido|esposo|novio|tío) me (pega|golpea|maltrata)($| cuando| todos| mucho| y)
  danger_grooming:
    phrases:
      - amenaza con (publicar|difundir|compartir|mandar) mis (nudes|fotos (íntimas|desnuda|desnudo))
      - mi (profe|profesor|entrenador) me pide (nudes|fotos (íntimas|desnuda|desnudo))
  danger_neglect:
    phrases:
      - (mis (padres|papás)|mi (madre|mamá|padre|papá)) me (dejan|deja) días sin comer
  danger_runaway:
    phrases:
      - me acabo de (escapar|fugar) de (mi |)casa
      - me (escapé|fugué|voy a escapar) de (mi |)casa (hoy|esta noche|anoche)
  danger_forced_marriage:
    phrases:
      - me (obligan|quieren obligar|están obligando|van a obligar) a casarme
      - me quieren casar a la fuerza
