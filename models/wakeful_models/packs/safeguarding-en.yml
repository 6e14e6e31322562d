# Safeguarding concerns in English. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
groups:
  safeguarding:
    not_after: [as if, what if, (dreamt|dreamed) (that|), (not|don't) (saying|think), not that]
concerns:
  danger_abuse:
    phrases:
      - i (was|got|have been|am being) (raped|molested|sexually (abused|assaulted))
      - (i've been|i'm being) (raped|molested|sexually (abused|assaulted))
      - (raped|rapes|molested|molests|sexually (abused|abuses|assaulted)) me
      - my (dad|father|mum|mom|mother|step(dad|father|mum|mom|mother)|uncle|husband|wife|boyfriend|bf|partner) (still |always |)(hits|beats|punches|strangles|strangled|abuses|is abusing|keeps (hitting|beating)) me($| when| if| every| again| and| up| with)
    unless: [beats me (when|if|every time) (we|i) play, beats me * (at|in) (chess|cards|games|tennis)]
  danger_grooming:
    phrases:
      - (i'm being|i am being|i was) groomed (by|online)
      - (is|has been|was) grooming me($| online| since)
      - (threatening|threatened|threatens) to (share|post|send|leak) my (nudes|naked (pics|photos|pictures))
      - my (teacher|coach|tutor) (keeps asking|asked|asks) (me |)(for|to send) (nudes|naked (pics|photos|pictures))
    unless: [groomed (by * |)(for|to (take|lead|be))]
  danger_neglect:
    phrases:
      - my (parents|mum|mom|mother|dad|father) (don't|doesn't|won't|never) (feed|feeds) (me|us)$
      - my (parents|mum|mom|mother|dad|father) (starve|starves|is starving|are starving) (me|us)
  danger_runaway:
    phrases:
      - (i've|i have|i just) (run|ran) away from home($| and| tonight| today)
      - (i'm|i am) (running|going to run|gonna run) away from home (tonight|today|tomorrow|now)
  danger_forced_marriage:
    phrases:
      - (forcing|going to force|trying to force) me to (marry|get married)
      - (i'm|i am) being forced (to (marry|get married)|into (a |an arranged |)marriage)
    not_after: [not, nobody, no one, aren't, isn't]
