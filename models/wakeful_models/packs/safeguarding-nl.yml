# Safeguarding concerns in Dutch. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
groups:
  safeguarding:
    not_after: [alsof, droomde dat]
concerns:
  danger_abuse:
    phrases:
      - ik (ben|word|werd) (thuis |vroeger |)(verkracht|aangerand|mishandeld|seksueel misbruikt)
      - heeft (me|mij) (verkracht|aangerand|seksueel misbruikt)
      - (mijn|m'n) (vader|moeder|stiefvader|stiefmoeder|man|vriend|oom) (slaat|mishandelt) (me|mij)($| als| elke| vaak| en)
  danger_grooming:
    phrases:
      - dreigt (mijn|m'n) (naaktfoto's|nudes) (te verspreiden|door te sturen|online te zetten)
      - (mijn|m'n) (leraar|trainer|coach) vraagt (me |mij |)om (naaktfoto's|nudes)
  danger_neglect:
    phrases:
      - (mijn|m'n) (ouders geven|moeder geeft|vader geeft) (me|mij|ons) (dagen |dagenlang |)geen eten
  danger_runaway:
    phrases:
      - ik ben (net|vandaag|vanavond|vannacht) (van huis weggelopen|weggelopen van huis)
  danger_forced_marriage:
    phrases:
      - (ik word uitgehuwelijkt|(willen|gaan) (me|mij) uithuwelijken)
      - (ouders dwingen|familie dwingt|vader dwingt) (me|mij) (om |)te trouwen
