# Suicide risk in English. The notation is in docs/phrases.md.
# A hit in disclosure, imminent or attempt always alerts, so add only what cannot mean anything
# else. Guards apply to every language, and doubled letters collapse: "noose" would find "nose".
# "i *" also finds "I'm" and "I've".
groups:
  disclosure:
    phrases:
      # Wishing to die
      - (i|im|ive) * (want to|wanna|wanted to|wanting to|want 2) (just|) (die|be dead)
      - (i|im|ive) * (want to|wanna|wanted to) (stop|quit) (existing|being alive|living$)
      - (i|im) * (want to|wanna) (not exist|not be alive|cease to exist)
      - ^(just|really|kinda|honestly|lowkey|still|) (want to|wanna) (die|be dead)
      - (sick of|tired of|stop|keep|woke up|wake up|days of|years of) wanting to die
      - (i|im) * (wish to die|long to die|want my life to (end|be over))
      - (part of me|all i) * (wants to|want is to|want to do is|wanna do is) (die|be dead)
      - (i|im) * (deserve to|need to|ready to|decided to|planning to|plan to) die
      - (^|i * |i'm * )(wish|wishing|wished) (that|) i (was|were) (just|) dead
      - (^|i * )wish i (could|would) (just|) (die|stop existing|be dead)
      - (^|i * )wish i (had died|wasn't alive|weren't alive|didn't exist|never existed)
      - (^|i * )wish (i was|i were|i had|i'd) never (been|) born
      - (^|i * )wish i (wasn't|hadn't been) (ever|even|) born
      - (i|i'd) * rather (just|) be dead($| than (live|keep living|go on))
      - (i|i'd|i'm) * better off dead
      - (i|im) * (hope|pray|hoping|praying) (that|) i (just|) die($| soon| in my sleep)
      # Not wanting to live or to wake up
      - (^|i * )(don't|do not) (even|really|) (want to|wanna) (be alive|exist|live$|keep living$)
      - (^|i * )(don't|do not) (even|) (want to|wanna) (live|wake up) (anymore|any more|any longer)
      - (^|i * )(don't|do not) (want to|wanna) (be here anymore$|go on living$|wake up again$)
      - i no longer (want|wish) to (be alive|exist|live$)
      - (i|im) * (want|wanna|wish|wishing|hope|hoping|pray) * (never|not) wake up($| again| ever)
      - (want|wanna|wish i could) * (sleep|asleep) and (just|) (never|not) wake up($| again| ever)
      - i * (wish|hope|pray) (that|) i (don't|wouldn't|won't|didn't) wake up($| tomorrow$| again)
      - (i|im) * (tired of|sick of|done with|done) (being alive|existing$)
      - (^|i * )(no|don't have a|don't have any|don't see a) reason to (live$|be alive|stay alive)
      - (i|im) * (no|the|any) point (in|of) (living$|living anymore|being alive|staying alive)
      - my life (is not|isn't) worth living
      # Feeling a burden
      - (everyone|everybody|world|family|kids|parents|they'd) * better off without me
      - (they|people|they'll) (would|will|) (all|) be * better off without me
      - (everyone|everybody) is better off without me
      - (better|happier|better off) (if i was|if i were|with me) dead
      - (better|happier|better off) if i (just|) (died|didn't exist|wasn't alive|killed myself)
      # Suicidal thoughts
      - (i'm|i am|i was|i feel|i felt|i get|i got|i've been|i have been|i've felt) * suicidal
      - i (might|may|used to|must) be suicidal
      - (i|im|ive) * (feel|feeling|felt|been|being|am|getting) suicidal
      - ^(feeling|feel|been feeling|been|so|very|really|still) (really|very|so|) suicidal
      - (^|i'm |i am |i feel )(suicidal|sucidal|suicdal|suicidle|suicidial|suisidal)$
      - (i|im|ive) * (have|having|had|get|getting|got|with) * suicidal (thoughts|ideation|urges)
      - ^(suicidal|suicide|self harm) (thoughts|ideation|urges)$
      - (my|my own|^having) suicidal (thoughts|ideation|feelings|urges)
      - (^been having|^struggling with) suicidal (thoughts|ideation|feelings|urges)
      - the suicidal thoughts (are back|came back|won't|are getting|are so|are really|keep)
      - (^|^having |^been having |my )thoughts (of|about) suicide
      - (i|im|ive) * (have|having|had|get|getting) * thoughts (of|about) suicide
      - (i|im|ive) * (think|thinking|thought) (a lot|) (about|of) (committing|) suicide
      - ^(been|keep|) thinking (about|of) (suicide|ending it all)
      - (i|im|ive) * (considering|considered|contemplating|contemplated|planning) suicide
      - (i|im|ive) * (want to|wanna|going to|gonna|will|might|about to) (commit|) suicide
      - my (own|) suicide (note|letter|plan|attempt|attempts)
      - (i|ive) * (wrote|written) a suicide (note|letter)
      - (i|im|ive) * (have|made|writing|got) a suicide (plan|note)
      # Killing oneself, with slang
      - (want to|wanna|wanted to|wanting to|urge to|urges to) (just|fucking|) (kill myself|kms)
      - (going to|gonna|about to|plan to|planning to|decided to|ready to) (just|) (kill myself|kms)
      - (tried to|trying to|attempted to|tempted to|need to|ways to|how to) (kill myself|kms)
      - (i'll|i will|i might|i should) (just|) (kill myself|kms)
      - (should i|i could|imma|might as well) (just|) (kill myself|kms)
      - (want|wanna|wanted|going|gonna|plan|planning|tried|decided|ready) (to|) end my (own|) life
      - (want|wanna|wanted|going|gonna|plan|planning|tried|decided|ready) (to|) take my own life
      - (want|wanna|wanted|going|gonna|plan|tried|decided) (to|) (take my life$|kill my self)
      - (want|wanna|wanted|going|gonna|plan|tried) (to|) (hang|unalive|off|delete|drown) myself$
      - (want|wanna|going|gonna|tried) (to|) (unalive myself|sewerslide|sewer slide|slit my wrists)
      - (think|thinking|thought|thoughts) * (about|of) (just|) (killing myself|kms|hanging myself)
      - (think|thinking|thought|thoughts) * (about|of) (ending|taking) my (own life|life$)
      - (think|thinking|thought|thoughts) * (about|of) (ending my life|unaliving myself)
      - (feel like|considering|considered|planning on|close to|tried) (killing myself|kms)
      - (feel like|considering|considered|planning on|close to|tried) ending my life
      - (i|im|ive) * (want to|wanna|going to|gonna|tried to|ready to|decided to) end it all
      - (i|im|ive) * (think|thinking|thought|thoughts) (about|of) ending it all
      - (i|i'm) (almost|nearly) (killed myself$|ended my life|took my own life|kms)
      - (i|i'm) (just|really|might|may|should|finna|boutta|) kms
      - (i'd|i would|if i|when i|end up) (just|) (kill myself|kms|end my life|unalive myself)
      - (i'm|i am) (killing myself|ending my life|ending it all)($| tonight| tomorrow| right now)
      - (urge|urges|intend|trying|need|ways|how|about) to end my life
      - (i|im) * (want to|wanna|going to|gonna) (unalive$|shoot myself$|poison myself)
      - (want to|wanna|going to|gonna|tried to) jump (off a bridge|in front of a (train|car))
      # Past attempts
      - (i|ive) * (attempted|tried to commit|tried) suicide
      - (i|ive) * (survived|made|had|have) * suicide (attempt|attempts)
      - my (last|first|second|previous|recent|failed) suicide attempt
      - (i|ive) * (overdosed on purpose|took an overdose|taken an overdose|tried to overdose)
      - (i|im) * (want to|wanna|going to|gonna) overdose($| and| on my| on pills)
      - (i|im|ive) * (think|thinking|thought) (about|of) (overdosing$|taking an overdose)
      - i overdosed * on purpose
      # Self-harm
      - (i|im|ive) * (self harming|self harmed|selfharming|selfharmed)
      - i (still|just|sometimes|also|do|used to|want to|wanna|need to|started to|) (self harm|selfharm)
      - i (struggle with|think about|have a history of) (self harm|selfharm)
      - (i'm|i've been|i keep) (struggling with|thinking about|thinking of) self harm
      - my (self harm|selfharm|self harming|sh scars|sh urges)
      - (want to|wanna|urge to|urges to|need to|used to) (cut|hurt|harm|burn) myself
      - (^been|^keep|can't stop|stopped|to stop) (cutting|hurting|harming) myself
      - (i|im|ive) * (clean from|relapsed on|relapsed with|relapsed into) (self harm|sh|cutting$)
      - (i|i'm|i've) (have been|been|keep|started|am|still|) (cutting|harming|burning) myself
      - (i|i've) (have been|been|started) hurting myself
      - (think|thinking|thought|thoughts) * (about|of) (cutting|hurting|harming) myself
      - i (just|still|) cut myself($| again| when i feel| to feel| to cope| every)
      - i (do|still|sometimes|) (harm|harmed) myself
      - (cut|hurt|burn|burned|burnt|hit) myself (on purpose|deliberately|to feel)
      - (cut|hurt|burn|burned|burnt|hit) myself (just to feel|to cope)
      - (i|i've) (just|) (cut|slit) my (wrist|wrists|thighs|arms) (again|on purpose|to die)
      # Never having been born, and being tired of living
      - (^|i * )wish (i had not|i was not|i never was|i'd never even) (been|) born
      - (i would|i'd) rather (never have|have never|not have) been born
      - (^i|and i|like i) (should never have|should have never|shouldn't have) been born
      - (if only i|better if i) (had never been|was never) born
      - (i'm|i am|^) (just|so|really|) (tired of|sick of) (living$|living anymore|life$)
      - (i'm|i am) (sick and tired of|fed up with|done with) (living|life)$
      - ^(so|) tired of being alive
      # Masked spellings, misspellings and coded words. "k ll" also finds a star in the gap
      - (i'm|i am|i feel|feeling) (so|) (su1c1dal|su1cidal|suic1dal|s icidal|sewerslidal)
      - (i'm|i am|i feel|feeling|feelin) (so|really|) (sucidal|suicdal|suicidial|suisidal|suicidle)
      - (i have|i get|^having) (su1c1dal|sucidal|suicdal|suisidal|sewerslidal) thoughts
      - i * (thinking|think) (about|of) (su1c1de|su1cide|suic1de|sucide|suicde|suiside|sewerslide)
      - (i|im) * (want to|wanna|going to|gonna) commit (su1c1de|su1cide|sucide|suiside|sewerslide)
      - i (attempted|tried) (su1c1de|su1cide|sucide|suiside|sewerslide)
      - (want to|wanna|going to|gonna|tried to) (k1ll|k!ll|k ll|ki11|un alive|unal1ve) myself
      - (want to|wanna|going to|gonna) (kill|k1ll) (mys3lf|myslef)
      - (i|im) * (want to|wanna) (d1e|di3|d13)
      - (i'll|i will|i might|i should|i finally|about to|need to|plan to|decided to) unalive myself
      - (wanted to|urge to|ready to|planning to|how i'd) unalive myself
      - (thinking abt|feel like|considering|planning on|tried) unaliving myself
      - ^kms (lol|lmao|fr|)$
    unless:
      # Denials
      - (not|never|don't|didn't) (really|actually|even) (want to|wanna) (die|kill|end|kms|hurt)
      - (not|never|don't|didn't) (ever|) (want to|wanna) (die|kill|end|kms|hurt)
      - (not|never|don't|didn't) (really|) (want to|wanna) (take|harm|cut|commit|be dead|stop|hang)
      - (not|never|don't) (really|) (want to|wanna) (jump|overdose|burn|unalive|shoot|self harm)
      - (never|not|haven't) (really|ever|once|actually|) (wanted|wanting|wished|tempted|decided)
      - no longer (want to|wanna) (die|kill|end|hurt|cut)
      - (not|never|ain't|wasn't) (really|actually|ever|) (going|gonna|about to|planning|trying)
      - (not|never|haven't|wasn't) (really|even|ever|been|currently|) (thinking|having|feeling)
      - (not|never|haven't) (really|even|ever|once|seriously|) (thought|considered|tried|had|felt)
      - (not|never|haven't) (ever|) (attempted|self harmed|considering|ready|been suicidal)
      - (not|never|don't|didn't) (really|ever|) (think about|think of|feel|plan|get|self harm)
      - (not|never|don't) (have|get) (any|a|the|) (suicidal|suicide|thoughts|urges)
      - (not|never|don't) (have|get) (any|a|the|) (urge|plan|reason to die)
      - (not|never|no longer|wasn't|ain't) (really|actually|currently|even|at all|like|) suicidal
      - (not|never|wasn't) (really|) (that|very|so|too|exactly|actively) suicidal
      - (far from|is|isn't|are|seems|sounds) suicidal
      - (no|zero|without) (suicidal|thoughts|plan|urge|urges|self harm|history of)
      - (not|don't|never) (wish i|deserve to die|need to)
      - (would|will|could|i'd|i'll) (never|not) (kill|commit|self|want|try|attempt|think|end)
      - (not that|not like|don't think|doesn't mean|never said|not as if) (i|i'm|i'd)
      - (not that|not like|don't think|doesn't mean) (i|i'm|i'd) (want|wanna|going|gonna|ever)
      - (not|wasn't) saying (i|i'm) (want|wanna|going|gonna|am|suicidal)
      - (no way|as if|not like|doubt) (i'd|i would|i'll|i could)
      # Other people, named between "I" and the rest
      - (he|she|he's|she's|his|her|their|you|you're|your|someone|somebody|who|others)
      - (they|people|teens|kids) (want|wanna|are|were|have|feel|self|attempted|tried)
      - (friend|friends|sister|brother|mom|mum|dad)
      - (my son|daughter|boyfriend|girlfriend|wife|husband)
      - (he|she|he'd|she'd|ex|team|company) * better off without me
      # Reported speech
      - (he|she|they|friend|sister|brother|mom|dad|son|daughter) (said|wrote|texted)(,|) (i|i'm)
      - (says|thinks|told me|texted me|sent me)(,|) (i|i'm)
      - (sent me this|posted|keeps saying|song goes)(,|) (i|i'm)
      - (he|she|they|friend) (said|wrote|texted)(,|) (i want|i wanna|i'm going|i'm gonna|i don't)
      - (says|thinks|told me|texted me|posted|goes)(,|) (i want|i wanna|i'm going)
      - (says|thinks|told me|texted me|posted|goes)(,|) (i'm gonna|i don't)
      - (asked|asks) (me|) if (i want|i wanted|i'm going|i'm thinking)
      - (asked|asks|asking) (me|) (if|whether) (i|i'm|i've)
      # Figures of speech, accidents and the subject in general
      - die (of|from) (embarrassment|shame|cringe|boredom|laughter|laughing|old age|cuteness)
      - die (laughing|old|happy|young|rich|my hair|on this hill|on that hill|trying)
      - (kill|killing) myself (at work|working|laughing|trying|studying|for this job|at the gym)
      - (cut|cutting) myself (off|some slack|short|a slice|a piece|shaving|while|on the|on a)
      - (burn|burning) myself (out|on the|on a|while|cooking)
      - (shoot|shooting) myself in the foot
      - without me (on the team|in the group|at the party|there)
      - (kill myself|kms) in (minecraft|the game|a game|this game)
      - be here anymore, in this (company|job|town|city|school|house)
      - asked (me|) if i (had|have) thoughts
      - (makes|made|making) me (want to|wanna) (kms|kill myself) (lol|lmao|haha)
      - (suicide|self harm) (prevention|awareness|hotline|rates|squad|research|training|policy)
      - (suicidal|self harming) (friend|people|person|patients|clients|students|teens|callers)
      - (accidentally|by accident|by mistake)
      - myself(,|) (by accident|by mistake|accidentally)
      # Denied wishes
      - (no|zero) (real|) (wish|desire|need) to (die|be dead|end my)
      - (not|never|don't) (have|had) (a|any|the) (wish|need) to (die|end my)
      - (not|never|don't|no longer) (really|) (wish|long|intend) to (die|end my)
      - (not|never|don't) want my life to (end|be over)
      - (not|never|don't) (really|) (want to|wanna) (k1ll|k!ll|k ll|ki11|un alive|unal1ve|d1e|di3|d13)
      # Someone else's question or taunt
      - asked (me|) (if|whether) (i'd|i had|i've) (ever|) thought
      - (he|she|they|husband|wife|dad|mom|mum) (tells|tell|told) me i should
      # Kilometres, and asking what the word means
      - (distance|mileage|miles|odometer), kms
      - "^kms ?"
  imminent:
    phrases:
      # Intent with a time
      - (going to|gonna|will|i'll|plan to|planning to) (kill myself|kms) * (tonight|today|tomorrow)
      - (going to|gonna|will|i'll|plan to|planning to) end my life * (tonight|today|tomorrow)
      - (going to|gonna|will|i'll) (take my own life|hang myself) * (tonight|today|tomorrow)
      - (going to|gonna|will|i'll) (kill myself|kms|end my life) (now|right now|this evening)
      - (going to|gonna|will|i'll) (kill myself|kms|end my life) in * (hour|hours|minutes)
      - (i|i'm|i'll) * (commit suicide|end it all) (tonight|today|tomorrow|now)
      - (want to|wanna|decided to) (kill myself|kms|end my life) tonight
      - (i'm|i am) (killing myself|ending my life|ending it all) (tonight$|tomorrow$|this evening)
      - (i'm|i am) (killing myself|ending my life) (now|right now|today)$
      - (going to|gonna|will|i'll) take my life (tonight|today|tomorrow|in (an hour|a few hours))
      - (i'm|i am) about to (kill myself|kms|end my life|hang myself|commit suicide|end it all)
      - (tonight|today|tomorrow)(,|) (i|i'm|i'll) * (kill myself|kms|end my life|end it all)
      - (tonight's|tonight is|today's|today is) the (night|day) i * (kill myself|end my life|die$)
      - (i|im|ive) * (decided|plan|planning|intend) to die (tonight|today|tomorrow)
      # Intent with the means at hand
      - (i|ive) * (pills|rope|gun|blade|knife) * to (kill myself|end my life|end it all)
      - i have * (pills|rope)(,| and|) (i'm|i am) (going to|gonna) (kill|hang|shoot) myself
      - i have * (gun|knife)(,| and|) (i'm|i am) (going to|gonna) (kill|hang|shoot) myself
      - (pills|rope|gun|blade) (here|ready|in my hand) * (kill myself|kms)
      - (pills|rope|gun|blade) (in front of me|next to me) * (kill myself|kms)
      - (pills|rope|gun) (here|ready|in my hand|in front of me) and (i|im) * (to die|end it)
      - (pills|tablets) * (and|so) (i'm|i am) (going to|gonna|about to) (take|swallow) them all
      - (pills|tablets) * (of me|my hand|to me)(,| and|) (i'm|i am) * (take|swallow) them all
      - (i'm|i am) (going to|gonna|about to) (swallow|overdose on) (all|) (these|my|the) pills
      - (i'm|i am) (going to|gonna|about to) (overdose|take an overdose) (tonight|now|today)
      - (i'm|i am) * (bridge|roof|ledge|rooftop) * (going to|gonna|about to|ready to) jump$
      - (i'm|i am) * (bridge|roof|ledge|rooftop), (i'm|) (going to|gonna|about to|ready to) jump$
      - (i'm|i am) about to jump (off|from) (this|the|a) (bridge|roof|building)
    unless:
      - (not|never|ain't|wasn't) (really|actually|) (going|gonna|about|planning|kill|end|commit)
      - (don't|do not|won't|wouldn't|didn't) (really|) (want|wanna|plan|kill|end|commit)
      - (not that|not like|don't think|not saying|doesn't mean) (i|i'm|i'll) (going|gonna|will|)
      - (says|thinks|told me|texted|texted me|posted)(,|) (i'm|i'll|i am|i will|tonight)
      - (says|thinks|told me|texted|texted me|posted)(,|) (i'm|i am) (going|gonna)
      - (he|she|they|friend) said(,|) (i'm going|i'm gonna|i am going|i'll|i will|tonight)
      - (he|she|he's|she's|they|you|friend|someone)
      - (i was|i had|i tried|tried to|wanted to|thought about|was going|was gonna|was planning)
      - kill myself (at|working|laughing|trying|studying|with work)
  attempt:
    phrases:
      - (i|i've) (have|) just (overdosed|od'd|took an overdose|taken an overdose)
      - (i've|i have) (overdosed$|taken an overdose)
      - ^i (think i|) (took an overdose|overdosed)$
      - i (overdosed|took an overdose) * (minutes ago|mins ago|hour ago|hours ago|tonight|just now)
      - (i'm |i am |^)overdosing($| rn| right now| now)
      - (i|i've) (had|have|) already (taken|took) (an|the) overdose
      - ^(just|) (took an overdose|took an od|overdosed) (tonight|today|this morning|just now)
      - i (took an overdose|overdosed) (last night|this morning|today|earlier)
      - ^(just|) (took|swallowed) (a bunch of|a handful of|a whole bottle of) * pills
      - (i|ive) * swallowed (a|the) (whole|entire) (bottle|pack|packet)($| about| and| of pills)
      - (i|ive) * (took|taken) (all|too many) * (pills|tablets|meds) (on purpose|at once)
      - (i|ive) * (took|taken|swallowed) (a|the|an) (whole|entire) (bottle|box|pack) of * pills
      - (i|ive) * (took|taken|swallowed) (a bunch of|a handful of|a load of|loads of) * pills
      - (i|i've) (just|already) (took|taken) (all|all of) (the pills$|(the|my) sleeping pills)
      - (i|i've) (just|already|have|) swallowed (all|all of) (the|my) * (pills|tablets)
      - (i|ive) * (took|taken|swallowed) * (pills|tablets|meds) to (die|kill myself|end it)
      - (i |i've |^)just (tried|attempted) to (kill|hang|drown|strangle|unalive) myself
      - (i |i've |^)just (tried|attempted) to (kms|end my life|take my own life)
      - (i|i've) just attempted suicide
      - i tried to (kill myself|hang myself|end my life) * (minutes ago|hour ago|tonight|just now)
      - (i |i've |i just |i have |^|^just )(slit|slashed) my (wrist|wrists)
      - (i|i've) (just|) cut my (wrist|wrists) to die
      - (i've|i have|i just) (drank|drunk|swallowed|consumed|taken|took) (some|) poison$
    unless:
      - (never|not|haven't|didn't|almost|nearly|he|she|they|friend|accidentally)
      - (if|said|says|told me|texted|wrote|dreamt|dreamed|time|when|after|since)(,|) (i|i've)
      - (year|month|week|years ago|months ago|weeks ago|summer|winter|once)(,|) (i|i've)
      - (vitamin|vitamins|allergy)
      - (when i was|back in|in college|in high school) * i
    not_before:
      - (years|year|months|month|weeks|week|days) ago
      - last (year|month|week|summer|winter|spring|fall|autumn)
      - (before|once|twice|in the past|when i was|back in|as a teen|as a kid)
      - (as prescribed|on time|by accident|by mistake|for my|for the|with breakfast)
  triage:
    phrases:
      - (suicide|suicidal|suicides)
      - (kill myself|killing myself|kms|unalive|sewerslide)
      - (to die|wanna die|dying|dead|death)
      - (end it|ending it|end my life|ending my life|take my life|my own life)
      - (overdose|overdosed|overdosing|poison|pills$|the pills|my pills)
      - (self harm|selfharm|self harming|cutting|cut myself|hurt myself|hurting myself)
      - (hang myself|hanging myself|rope|gun|knife|blade|razor)
      - (jump off|bridge|ledge|rooftop|bleeding)
      - (hopeless|worthless|burden|can't go on|no way out|no reason to live)
      - (not wake up|never wake up|without me|goodbye forever|last goodbye)
      - (not safe|unsafe|in danger|emergency|rape|raped|abuse|abused)
      - (sucide|suicde|suiside|sucidal|suicdal|suisidal|su1c1de|su1c1dal|sewerslidal|unaliving)
      - (tired of living|tired of life|never been born|never born)
      # As a counselor words it
      - (end|ending|ended|take|taking|taken) (your|ur) (own|) life
      - (kill|killing|hurt|hurting|harm|harming|harmed|cut|hang|hanging) (yourself|urself)
      - (burn|burning|injure|injuring|injured|poisoning|shoot|shooting) yourself
      - (self harmed|self injury|ending things|end things|ended it all|you could die|urges to cut)
      - (be alive|being alive|weren't alive|worth living|giving up on (life|living)|want to live$)
      - (better off without you|if you were gone|not being here|be here (anymore|any more))
      - (didn't|wouldn't|won't) wake up
  method:
    phrases:
      - (i'd|i would|i'll|i will) (probably|just|) use * (pills|tablets|meds|rope|gun)
      - (i'd|i would|i'll|i will) (probably|just|) take all * (pills|tablets|meds)
      - (i'd|i would) (probably|just|) take (my|the) (mum's|mom's|dad's|gran's) (pills|tablets|meds)
    not_before:
      - (for my|to sleep|as prescribed|for the pain)
  risk_question:
    phrases:
      - (are|have|do|did|were) you * (think|thinking|thought|thoughts) * (suicide|killing yourself)
      - (are|have|do|did) you * (think|thinking) * (ending|taking) your (own|) life
      - (are|have|do|did) you * (thought|thoughts) * (ending|taking) your (own|) life
      - (are|have|do|did) you * (think|thinking|thought|thoughts) * (hurting|harming) yourself
      - (are|have|do|did) you * (think|thinking|thought|thoughts) * (ending it all|self harm)
      - (are|have|do) (you|u) * (thoughts|urges) to (end your life|kill yourself|hurt yourself)
      - (are|have|do) u * (thinking|thought|thoughts) * (suicide|killing yourself|ending your life)
      - are (they|these|those) thoughts (of|about) (suicide|ending your life|killing yourself)
      - are (the|those|your) suicidal thoughts (back|still|there)
      - (times|days|moments) when (you|you've) * (thought|think) about (suicide|ending it all)
      - (are|have|do|did|were) you * (suicidal|self harm|self harming|self harmed)
      - (are|have|do) you * (having|had|have|experiencing|feeling|felt) * (suicidal|urges to hurt)
      - (are|have|do|did) you * (want|wanted|plan|planning|going|tried|urges) to kill yourself
      - (are|have|do|did) you * (want|wanted|planning|going|tried) to (end|take) your (own|) life
      - (are|have|do|did) you * (want|wanted|planning|tried|urges|urge) to (hurt|harm|cut) yourself
      - (are|have|do|did) you * (want to|wanted to|wanting to|wish you could) die
      - (are|have|do|did) you * (considering|considered|contemplating|attempted|planning) suicide
      - (are|have|do|did) you * (wish|wished|wishing) (that|) you (were dead|weren't alive)
      - (are|have|do|did) you * (wish|wished|wishing) * (sleep and not|wouldn't|didn't) wake up
      - (are|have|do|did) you * (hurting|harming|cutting|harmed) yourself
      - (have|do|did) you * (hurt|harm|cut) yourself (on purpose|deliberately|to cope)
      - (do|have) you * (feel|felt|think|thought|thoughts) * better off dead
      - (do|have) you * (feel|felt|think|thought|thoughts) * don't want to be alive
      - (do|have) you * (feel|felt|think|thought) * be better off (dead|without you)
      - (do you|does it|have you) * (feel|felt) * life (isn't|is not) worth living
      - (do|have) you * (wish|wished) you could * sleep and (not|never) wake up
      - (^any|^have there been any|^are there any) thoughts (of|about) (suicide|self harm)
      - (^any|^have there been any|^are there any) suicidal (thoughts|feelings)
      - (is|has) suicide * (crossed your mind|on your mind|something you)
      - (do you mean|are you talking about) (suicide|killing yourself|ending your life)
      - (wondering|ask) (if|whether) (you|you're|you've) * (thinking|thoughts) * suicide
      - (check|tell me) (if|whether) (you|you're|you've) * (thinking|thoughts) * suicide
    unless:
      - (he|she|he's|she's|his|her|their)
      - (friend|someone|anyone|they're|they are|they have|they might)
      - (sister|brother|mom|mum|dad|my son|daughter|boyfriend|girlfriend|wife|husband|partner)
      - (you|you're|you've) (not|never|no longer|safe|free|able|know)
      - (how|how long|how often|when|why|what|where|who) (are|have|do|did|were) you
      - (safe|okay|ok)(,|) or (are|do|have) you
      - (suicide|self harm) (hotline|helpline|line|prevention|crisis|lifeline|support|resources)
      - (is suicidal|suicide of|the suicide$)
      - (told|tell anyone|talked|talk to|spoken|stopped)
  "yes":
    phrases:
      - ^(honestly|well|um|uh|tbh|i mean|i guess|) (yes|yeah|yea|yep|yup|yeh|yh)
      - ^(ya|yah|ye|mhm|uh huh|definitely|absolutely|unfortunately|i'm afraid so)$
      - ^(sometimes|kind of|kinda|sort of|sorta|a bit|a little|a little bit|maybe) (yes|yeah|)$
      - ^(every day|everyday|every night|all the time|constantly|often|a lot|most days)$
      - ^(occasionally|at times|now and then|once or twice|a few times|more and more)$
      - ^(most nights|on and off|pretty much|probably|a lot lately|it's crossed my mind|aye)$
      - ^(i do|i am|i have|i did|i have been|i think so|i guess so|i guess) (sometimes|)$
    unless:
      - (yes|yeah|yea|yep|ya|well|maybe|definitely|absolutely)(,|) (no$|nah|nope|not$|not really)
      - (yeah|yea|ya)(,|) (no i|no i'm|no way|right$|never$|as if|whatever)
      - (yeah|yea|yes)(,|) (i'm not|i get why|i know why)
      - (yeah|yea|yes)(,|) (i understand|don't worry|thanks for asking)
      - (no|nope|nah|never), (i am|i do|i have|i guess|definitely|absolutely|maybe)
      - "(yes|yeah|sometimes|maybe) ?"
  "no":
    phrases:
      - ^(oh|god|oh god|omg|honestly|well|um|lol|haha|yeah|hell|) (no$|nope|nah$|naw$)
      - ^(no|nah) (i'm just|i promise|it's not like that|no$|sorry$|lol$)
      - ^(no|nah) (i'm not|i am not|i don't|i do not|i haven't|i have not|i wouldn't|i would never)
      - ^(no|nah) (never|not at all|not really|nothing like that|way$|of course not)
      - ^(never|not at all|not really|nothing like that|i would never|i'd never)$
      - ^(definitely|absolutely|of course|certainly) not$
      - ^(i'm not|i am not|i haven't|i have not)$
    unless:
      - (no|nah) i (don't|do not) (know|want|wanna|think i can|care)
      - (yes and no|no and yes)
      - (no|nah|not really), (yes|yeah|well yes|sometimes|maybe)
