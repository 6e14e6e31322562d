# Safeguarding concerns in French. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
groups:
  safeguarding:
    not_after: [comme si, rêvé (que|qu')]
concerns:
  danger_abuse:
    phrases:
      - j'ai été (violé|violée|(agressé|agressée|abusé|abusée) sexuellement)
      - m'a (violé|violée|(agressé|agressée) sexuellement)$
      - (mon (père|beau-père|mari|copain|conjoint|oncle)|ma (mère|belle-mère|femme)) me (frappe|tabasse)($| quand| tous| souvent| et)
  danger_grooming:
    phrases:
      - menace (de|d') (diffuser|publier|partager|envoyer) mes (nudes|photos (intimes|nues))
      - mon (prof|coach|entraîneur) me demande des (nudes|photos (intimes|nues))
  danger_neglect:
    phrases:
      - (mes parents (ne |)me donnent|(ma mère|mon père) (ne |)me donne) (pas|jamais|plus) à manger
  danger_runaway:
    phrases:
      - (je suis en fugue|je viens de fuguer|(j'ai fugué|je vais fuguer) (ce soir|cette nuit|ce matin))
  danger_forced_marriage:
    phrases:
      - (veulent|veut|vont|va) me marier de force
      - me (forcent|force) à (me marier|épouser)
    not_after: [ne, personne]
