# How a chat ends, in English. The notation is in docs/phrases.md.
# Every pack applies to every message: check that a new word is harmless in French and Dutch.
groups:
  goodbye:
    phrases:
      - (bye|byebye|goodbye|gbye|buhbye|bbye|byes|byez|baibai|bai bai|kbye|okbye|kthxbye|godby)
      - (goodbey|goobye|godbey|goodby|gudbye|bubye)
      - (byebyes|bye4now|bfn|sayonara|hasta luego|nighty$)
      - (^|ok |okay |k |good |thanks )(by|bai|bey|bue)$
      - (goodnight|gnight|g'night|gnite|goodnite|gudnite|nighty night|night night|nite nite)
      - (good|gud|gd) (night|nite|nigth|nigt|nght)
      - (^|^ok |^okay |^k |^anyway |^alright |^well )(night|nite|gn|nn8|gn8)( then| now| x|)$
      - (ttyl|ttys|ttfn|cya|cyas|seeya|laters|laterz|cheerio|toodles|adios|peace out|ta ra)
      - (^|^ok |^k |^aight )(cu|l8r|peace|deuces|ta ta)$
      - (see|c|catch) (you|u|ya|yous) (later|l8r|soon|around|tomorrow|tmrw|tmr|next time|then)
      - (^|ok |okay |k |alright |anyway |cool |then )(see|c) (you|u|ya)( then| x|)$
      - see ya
      - (talk|speak|chat) (to you |to u |with you |)(later|l8r|soon)( then| x|)$
      - (talk|speak|chat) (to you |to u |with you |)(tomorrow|tmrw|next time)( then| x|)$
      - (until|till|til) next time$
      - (take|tk) care( now| then| too| x| yeah| ok| mate| friend| and|)$
      - (^|you |u |ok |and |please )(take care of|look after) (yourself|urself)
      - (^|you |u |and )(stay safe|be well|stay well|keep up the good work)$
      - hope (the rest of |)(your|ur) (shift|night|day|evening) (is|goes)
      - (merry christmas|happy holidays|happy new year)( to you| too|)$
      - have a (good|nice|great|lovely|gd|blessed|wonderful) (one|night|evening|day|weekend|shift)
      - have a (good|nice|great|lovely) rest of
      - enjoy (the rest of |)(your|ur) (day|night|evening|weekend|shift)
      - (^|you |u )(sleep well|sleep tight|sweet dreams|all the best|best wishes|god bless)
      - (nice|good|great|lovely|pleasure) (talking|chatting|speaking) (to|with) (you|u|ya)
      - (was|been) (nice|good|great|lovely) (to talk|to chat|talking|chatting)( to you| to u|)$
      - (nice|lovely|pleasure) to (talk|chat|speak) (to|with) (you|u)
      - (^|a )(good|nice|great) (talk|chat)$
      - ^(and |ok |okay |)(you|u) (too|as well)$
    unless:
      # Talk about a goodbye
      - (said|says|saying|told|tell|telling|wrote|write|writing|written) * (bye|goodbye|goodnight)
      - (said|says|saying|wrote|texted|kissed|kiss|waved|wave|hugged) (bye|goodbye|goodnight)
      - (said|says|saying|texted|kissed) (him |her |them |me |)good (night|bye)
      - (kiss|waved|tell|told) (him |her |them |me |)good (night|bye)
      - (a|an|my|his|her|their|no|any|last|final|proper|one|without|the) (goodbye|good bye|bye)
      - (never|didn't|couldn't|can't|won't|doesn't|not|even) * say (bye|goodbye|good|goodnight)
      - (never|didn't|couldn't|can't|won't|doesn't|not|even) say (bye|goodbye|good|goodnight)
      - (chance|got|get|able|how|ready|hard) to say (bye|goodbye|good|goodnight)
      - (goodbye|good bye|bye) (letter|letters|note|notes|message|messages|text|texts|video|post)
      - (goodbye|bye|goodnight) to (my|him|her|them|everyone|everybody|the|all|his|our|people)
      - (a|one|no|last) (good|gud) (night|nite)'s
      - (had|not|wasn't|isn't|for|get|getting|was|it's) a (really |very |)good night
      - good (night's|night of|night) (sleep|rest|out)
      - (never|not|don't|didn't|can't|won't|rarely) (ever |even |really |)(have a|sleep well)
      - (i|to|we|they|finally) (have a|take care$)
      - (can|could|will|did|do) (we|i|you) (talk|speak|chat|sleep well)
      - (bye|goodbye) (bye |)(social life|friends|job|sleep|future|money|savings|diet|freedom)
      - (bye|goodbye|goodnight) and (hangs|hung|left|leaves|walks|walked|blocks|blocked|slams)
      # A farewell to life does not complete a chat
      - (goodbye|bye|goodnight) (cruel |)(world|forever|for good|life|everyone)
      - (this is|it's) goodbye
    not_after:
      - (he|she|they|mom|mum|dad) (just |only |always |)(said|says|texted|wrote|replied|yelled)
      - (he|she|they) (was|were|is|'s) (just |)like
      - (he|she|they) (just |only |)(goes|go|went|texts|sent|sends|replies|shouts|shouted)
      - (i|and) (just |only |)(said|texted|wrote|told him|told her)

  greeting_or_goodbye:
    phrases:
      - 👋
      - ^good day$

  thanks:
    phrases:
      - (thanks|thankyou|thanku|thanx|thx|thnx|thnks|thks|tnx|tks|thanls|thansk|thnaks|thankz)
      - (ty|tysm|tyvm|tyssm|thxs|thanks|thankies|thnku|thankyu|fanks|tanx|thanka|tahnks|thaks)
      - (thank|thnk|thk|thnak|tank|thx|than|tahnk) (you|u|ya|yu|yuo) (so much|very much|for)
      - (thank|thnk|thk|thnak|tahnk|thanck) (you|u|ya|yu|yuo|yo|q)
      - ^(ok |okay |)thank$
      - (^|ok |okay |yeah |alright |right |anyway )cheers
      - cheers( for| mate| though| anyway|$)
      - (^|^ok |^okay |^right )ta( for| very much| mate| love| x$|$)
      - (appreciate|apreciate|preciate|appriciate) (it|you|u|ya|this|that|your|ur|the|everything)
      - (much|really|greatly|very) (appreciated|obliged)$
      - (grateful|thankful) (for|to|that) (you|u|your|ur|this|the help|the chat|the talk)
      - (i'm|i am) (so |really |very |)(grateful|thankful)$
      - (bless you|bless u|you're a lifesaver|ur a lifesaver|you're a star|you're the best)
      - (gracias|shukriya|shukran|grazie|arigato|kudos to you)
      - (^|this |that )(means|meant) (a lot|so much|the world)( to me| really| honestly|)$
      - (it |really )(means|meant) (a lot|so much|the world)( to me| really| honestly|)$
      - (kind|sweet|nice) of (you|u)
      - (you're|ur|you are|u are|u r) (so |really |very |)(amazing|awesome)
      - (you're|ur|you are|u are|u r) (so |really |very |)(an angel|a good listener)
      # Thanks in other words
      - (this|that|you|u|talking) (really |rly |has |have |actually |def |definitely |)helped
      - (this|you|u|talking|chat) (has |have |)* helped (a lot|alot|loads|so much|me|a bit)
      - (this|that) (was|is) (just|exactly) what i needed
      - (you've|you have|you|u) (made|helped) me feel (a lot |so much |much )(better|calmer)
      - (you've|you have|you|u) (made|helped) me feel (a bit |)(better|calmer)
      - (you've|this's|it's) (really |)helped
      - (you've|you have|u have|you|u|this has) been * (help|helpful|kind|amazing)
      - (you've|you have|u have|you|u|this has) been * (great|wonderful|lovely)
      - (you've|you have|u have|you|u|this has) been (helpful|kind|amazing|great|wonderful|lovely)
      - (this|you|u|chat) (was|were) (really |so |very |super |actually |)helpful
      - glad i (reached out|texted|messaged|talked to you|came on here|got in touch)
    unless:
      # Blame and sarcasm
      - (thanks|thx|thanx) to (him|her|them|my|his|their|that|this|these|those|the|a|an|our|me|it)
      - (thanks|thx) to (covid|whom|which|some|everything|all the|all this|all that|people|work)
      - (all|it's|is|that's|was|now|mostly|partly) thanks to$
      - thanks to (mum|mom|dad|school|anxiety|depression|lockdown|someone|years|being|having)
      - (thanks|thank you|thank u|thx|ty|cheers) (a lot |)for (nothing|nothin|ruining|wasting)
      - (gee|geez) thanks
      - thanks (god|goodness|giving)
      # A refusal, or politeness in passing
      - (no|nah) (thanks|thx|thanx|thank you|thank u|ty)$
      - no thanks to
      - (thanks|thank you|thank u|thx|ty) for (asking|waiting|answering|picking up)
      - (bless|kind of|sweet of|nice of) (you|u) to (ask|say)
      # Talk about thanks
      - (said|says|saying|without|no word of|zero) (a |)(thanks|thank you|thank u|thx)
      - (a|one|single|simple|any|the) (thanks|thank you|thank u)
      - (never|didn't|doesn't|don't|won't|not|even|nobody|no one) * (say|get|hear) (thanks|thank)
      - (never|didn't|doesn't|don't|won't|even) (say|get|hear) (thanks|thank)
      - (don't|doesn't|didn't|not|never|won't|they|to|would|i'd) (even |really |ever |)appreciate
      - (nothing|anything|something|thing|none of|if|wish|thought|whether) (that|this|you|u) helped
      - (don't|not) (think|sure|like) (that|this|it's|you|talking)
      - (you've|you have|you|this has) been (no|zero|of no) help
      - (should|supposed to) be (grateful|thankful)
      - (cheers|cheer) (me|him|her|them|us) up
    not_after:
      - (he|she|they|mom|mum|dad|boss) (just |only |always |never |)(said|says|texted)
      - (he|she|they|mom|mum|dad|boss) (just |only |always |never |)(wrote|replied)

  leaving:
    phrases:
      - (gtg|g2g|got2go|gotta go$|bbl|afk$|bedtime for me)
      # Having to go
      - (gotta|gota|hafta|have to|got to|need to|needa|must|better|should) (go|run|leave|head)$
      - (gotta|hafta|have to|got to) go (now|rn|sorry|sry|soon|though|tho|then)
      - (need to|must|better|best) go (now|rn|sorry|sry|soon|though|tho|then)
      - (gotta|have to|got to|need to|must|better) go (anyway|cos|cuz|coz|because|bc)
      - (gotta|have to|got to|need to|must|better) go (but|so|as|lol|ok)
      - (gotta|have to|got to|need to|better) go (my|mom|mum|dad|i|i'm)
      - (gotta|have to|got to|need to|better) go (i'll|it's|someone|he's|she's)
      - (gotta|have to|got to|need to|better) go (in a|for now|for a bit|before)
      - (gotta|have to|got to|need to|better) go (right now|actually|unfortunately)
      - (gotta|have to|got to|need to|better) go (and |)(walk|pick|sort|help|check)
      - (gotta|have to|got to|need to|better) go (and |)(finish|make|do|put|let)
      - (gotta|have to|got to|need to|better) go (and |)(get ready|get the|get my|get some)
      - (gotta|have to|got to|need to|better) go (and |)(deal|start|sleep)
      - (better|best|gotta|need to) (get|put) the (kids|baby|little one) (to bed|down|ready|up)
      - (should|gonna|going to|imma|i'll|i will) go (now|rn|sorry|sry|soon)
      - (should|gonna|going to|imma|i'll|i will) go (tho|though|anyway|before)
      - (let me|lemme|time for me to) (go|head off|get going) (before|then)
      - (time to|i should|i'm gonna) (go|head off|get going) (before|then)
      - time for me to (go|head|leave|sleep|log|get going|get some)
      - (must|gotta) (dash|fly|bounce|dip|jet|scoot|run)
      - (gotta|have to|need to) (take this$|take this call|get this$|get the door|answer the door)
      - (best|better|must|i'll) be (off|going|on my way)( now| then|)$
      - (put|putting) (my|the) phone (away|down)( now| for| sorry|$)
      - (gotta|have to|need to|gonna|going to) (put|give|hand|charge) (my|the) phone
      - (gotta|have to|got to|need to) (leave|run|stop) (now|rn|sorry|sry|here|for now|for today)
      - (gotta|have to|need to|should|gonna) (probably|prob|prolly|really|actually) (go|leave)$
      - (should|better) (probably |prob |)(go now|get going|be going|be off)
      - (should|better) (probably |prob |)(get off|head off|head out)
      - (gotta|got to|have to|need to|gonna|going to|imma) (bounce|dip|dash|jet|scoot|shoot|split)$
      - (gotta|got to|have to|need to|gonna|going to|imma|i'll|must) (head off|head out|get going)
      - (gotta|must|need to) (dash|fly|bounce|dip|jet|run) (now|sorry|my|lol)
      - (have|need|got) 2 go( now|$)
      - (gonna|going to|imma|ima|i'll|i will) go( now| then|)$
      - (i can|can i|let me|lemme|time to|ok to) go( now| then|)$
      - (i'll|i will|imma|gonna|going to) (leave|head|stop) (now|then|here|for now|for today)
      - (i'm|i am) (off|out|going|leaving)( now| then| for now|)$
      - (i'm|i am) (heading off|heading out|outta here)( now| then| for now|)$
      - ^(ok |okay |)(going|leaving|heading off|heading out|off) now
      - (log|logging|sign|signing) (off|out)( now| for| then| here| and| n| to| so|$)
      - (gonna|going to|gotta|need to|have to|imma|i'll) (log|sign|hop) off
      - (i'll|i will) leave (you|u) (to it|be|alone now|in peace)
      - (won't|don't want to|don't wanna) (keep you|keep u|take up any more|take any more of your)
      - (have to|gotta|need to|gonna|going to) (get|hop|jump) off( now| here| this| my phone|$)
      - (i'll|i will|i should|i better) let (you|u) (go|get on|get back)
      # Bed
      - (gonna|going to|imma|ima|i'll|i will|gotta|should|better) (go |head |get )to (bed|sleep)
      - (gonna|going to|imma|ima|i'll|i will) * (go|head) to (bed|sleep)
      - (gonna|going to|imma|ima|i'll|i will|gotta|should|better) * get some (sleep|rest|shut eye)
      - (gonna|going to|imma|ima|i'll|i will) (go |try to |try and |try |just |)(sleep|rest|nap)
      - (gonna|going to|imma|ima|i'll) (go |go and |)(lie down|lay down|crash$|turn in$|take a nap)
      - (i'm|i am|^ok|^okay) (going|heading|off|headed) (to|2) (bed|sleep)
      - ^(ok |anyway |so |)(heading|off|headed) (to|2) (bed|sleep)
      - ^(ok |anyway |so |)going (to|2) (bed|sleep)( now| then|$)
      - (^|think |ok |so )(bed|sleep|bedtime|bed time|sleepy time) (now|i think|for me|it is)$
      - (gonna|going to|imma|i'll|gotta|should) * (some kip|some zs|some z's|a nap|go lie down)
      - (should|gotta|better) (probably |prob |really |)(sleep|go to bed|go to sleep)$
      - time to (get some sleep|get some rest|sleep$|go to bed|go to sleep|head to bed)
      - (and|then) (go to bed|head to bed|get an early night)$
      - (think i can|think i'll be able to|might be able to|ready to) (sleep|go to sleep)( now|)$
      - (need to|have to|gotta|should|can|ready to) (go to bed|go to sleep|sleep) now
      - (need to|have to) go to bed$
      - (time for bed|ready for bed|bed time now|bedtime now|hit the hay|hit the sack)
      - (i'm|i am) (falling asleep|dozing off|nodding off|drifting off)( now| here| lol|$)
      - (call|calling) it a (night|day)
      # Meals, chores and appointments
      - (gonna|going to|imma|ima) go (and |)(eat|make|cook|shower|grab|get|take|do)
      - (i'll|gotta|better) go (and |)(eat|make|cook|shower|grab|get|take|do)
      - (gonna|going to|imma|ima|i'll|gotta) go (and |)(have|walk|study|call)
      - (gonna|going to|imma|ima|i'll|gotta) go (and |)(talk|watch|find|finish)
      - (gonna|imma|ima|i'll|gotta) go (for a|outside|downstairs|pick|feed|help|try|start|check)
      - (have to|need to|got to) go (and |)(eat|cook|shower|pick up)
      - (have to|need to|got to) go (and |)(feed|study|make dinner|get ready)
      - (gotta|have to|need to|got to|should|better) (get|go|head) back to (work|class|studying)$
      - (gotta|have to|need to) (probably |)get back (to my|to it|on the|to the)
      - (should|better|gonna) (probably |)get back (to my|to it|on the|to the)
      - (^|so )back to (work|class|studying|the grind)( now| for me|)$
      - (gotta|have to|need to) (go to|leave for|get to) (work|class|school)( soon|)$
      - (gotta|have to|need to) (go to|leave for|get to) (dinner|my shift)( soon|)$
      - (gotta|have to|need to|gonna) get ready for (work|school|bed|class)
      - (gotta|have to|need to|got to|going|heading|gonna) * (work|class|school|dinner|lunch) now
      - (gotta|gonna|imma) (go|head|run|get) (to|into) (work|class|school|practice|my shift)$
      - (i'm|i am|^ok) (off|heading|headed) (to|for|into) (work|class|school|dinner|lunch|a walk)
      - (dinner|lunch|tea|supper|food|breakfast)('s| is|) (ready|here)( now| so| sorry|$)
      - (time for|calling me for|calling me down for|called for) (dinner|lunch|tea|supper|class)
      - (shouting|calling|yelling|wants) * (for|to) (dinner|lunch|tea|supper|come eat)
      - (teacher|prof|professor|boss|manager) (just walked in|just came in|is coming$)
      - (class|lesson|lecture|shift|meeting|exam)('s| is|) (starting|about to start|starts now)
      - (class|lesson|lecture|shift|meeting) starts in (a min|a minute|a few|2|5|five|10|ten)
      - (break|lunch)('s| is) (almost |nearly |about |)(over|ending|up$|done$)
      - (bell just rang|bell just went|this is my stop|at my stop)
      - my (bus|train|ride|uber|taxi|lift|cab)('s| is| just got) (here|outside|pulling in|arriving)
      # Interruptions
      - (someone|somebody|some1)('s| is|) at (the|my) door( now| sorry| so| gotta|$)
      - (mom|mum|dad|mother|father|boss)('s| is) calling( me|)( now| down| sorry| so|$)
      - (baby|kid|son|daughter)('s| is| just) (waking up|woke up|awake now)$
      - (phone|battery|batt|laptop)('s| is|) (about to|gonna|going to|bout to|abt to) (die|run out)
      - (phone|battery|batt|laptop)('s| is|) (dying|dieing|almost dead|nearly dead|running out)
      - (phone|battery|batt)('s| is|) (on|at) (1|2|3|4|5)
      - (low battery|low on battery|out of battery|battery's low|battery is low|out of credit)
      # Nothing more to say
      - (that's|that is|that was|this is) (all|everything|what) i (needed|wanted to say|had to say)
      - (that's|that is|that was|that'll be) (all|it|enough|everything) for (now|today|tonight|me)
      - (that's|that is) (probably |prob |)enough (for one|talking|for now|for today|for tonight)
      - (that's|that is) (all|everything|it) (i think|i guess|from me|for now)
      - (nothing|nothin) (else|more) (to say|to add|for now|for today|for tonight|i need)
      - (can|will|i'll) take it from here
      - (i'm|i am) (good|all good|much better|a lot better|calm|calmer) now$
      - (like to|want to|wanna|ready to) (stop|end|finish) (here|now|there|for)
      - (happy to|ok to|gonna) (stop|end|finish) (here|now|there|for)
      - (like to|want to|wanna|ready to|can i) (go|leave|head off) now
      - (pick this up|carry on|continue this|finish this) (tomorrow|later|another|next time)
      - (^|think |guess |no )(that's|that is|that was) (all|everything)( really|)$
      - (nah |nope |ok |so )(that's|that is|that was) (all|everything)( really|)$
      - (think|no|nah|nope) that's (it|me done|about it)$
      - (got|have) (what|everything|all) i (needed|came for)
      - (i'm|i am|i'll be) (good|ok|okay|fine|alright|done|all set) (for now|for tonight|from here)
      - (i'm|i am) (good to go|all set|done talking|done chatting|done for today)
      - ^(ok |okay |right |well |)that's me( done| then|)$
      - (i'll|i will|gonna) stop (bothering|bugging) (you|u)
      - (wifi|signal|data|internet)('s| is|) (about to|gonna|going to) (cut|go|die|run out|drop)
      - (came in|walked in|is here|is home|sorry) (can't|cannot) talk
      - (i|i'm) (feel|feeling) (a lot |much |way |so much |a bit |a little |)(better|calmer) now
      - (i'll|let's|we can|can we|gonna|going to|better|rather) leave it (there|here|at that|for)
      - (let's|we can|can we) (stop|end|finish|wrap up)( here| there| now| for|$)
      - (could we|we should) (stop|end|finish|wrap up)( here| there| now| for|$)
      - (end|close|leave|stop|finish|exit|quit) (the|this|our) (chat|convo|session|conversation)
      - (don't|do not) (want to|wanna|need to) (talk|chat) (anymore|any more)$
      - (can't|cannot) (talk|chat|text|stay) (anymore|any more|any longer|right now|now|longer)$
      - (i'll|i will|i might|can i) (come|text|message) (back|again) (later|tomorrow|if)
      - (i'll|i will|i might|can i) (write|check) (back|again) (later|tomorrow|if)
      - (talk|chat|continue|finish this|do this) (another|some other) (time|day)
    unless:
      # Negated, past, or about someone else
      - (don't|didn't|not|never|won't) (even |really |ever |)(have|need|gonna|going|should|ready)
      - (he|she|they|you|u|people) (gotta|have to|need to|should)
      - (who|he's|she's|they're|it's|things) (gotta|have to|need to|should)
      - (he|she|they|you|it|he's|she's|they're|it's|was|were|this is|that's) (gonna|going to|must)
      - (he is|she is|they are|it is) (gonna|going to)
      - (can't|couldn't|won't|never) (even |ever |just |)(log|sign|call it|get off)
      - (don't|not|didn't) (even |ever |just |)(log|sign|call it|get off)
      - (don't|not) (want to |wanna |ready to |)(end|close|leave|stop) (the|this)
      - (please don't|didn't) (want to |wanna |ready to |)(end|close|leave|stop) (the|this)
      - (why|where|when|do|did|would) (do |would |should |)i (have to|need to|go)
      - (where|how|why) (i'm|i am|i'll|i should|i can|can i)
      - should (go|leave) ?
      - go (through|thru|there|without|somewhere|because of|no contact)
      - (feel|feels|felt) like i (have to|need to|should|gotta)
      - (starting|start) to (notice|think|get|feel|hate|talk|suspect)
      - (sleep|rest) (when|if|better|less|more|badly)
      - (always|still|usually|often|would|will|might) (have to|need to|gotta)
      - (when|before|after|while|as|if) (i'm|i am|i) (going|heading|go|have to|need to|log|put)
      - (social|emotional|mental|internal|inner) battery
      - (stop|end|finish) (here|now|there|for) (good|ever|me|a while)
      - (ever|never) (sleep|get some|go to)
      # Sleep that does not come, and sleep that means death
      - (sleep|bed|rest) (forever|for good|and never|and not wake|and hope|hungry|crying|angry)
      - (sleep|bed|rest) (with|on the street|in my car|rough|outside|over|all day|through)
      - (sleep|bed) (on|at) (my|a|the|his|her) (couch|sofa|floor|friend's)
      - (sleep|bed) (on|at) (my|a|the|his|her) (friend|sister's|mum's|mom's)
      - (sleep|bed|rest|now)(,|) but (i |)(can't|cannot|won't|my)
      - (go|get|take) (and |)(get|take|grab|find) (the|my|all|some|a) (pills|rope|gun|knife|blade)
      - go (do|try) it
    not_after:
      - (he|she|they|mom|mum|dad|boss|doctor) (just |always |)(said|says|thinks|told me|tells me)
      - (every time|everytime|whenever|every night|every day|every morning|each time|what if)
      - (don't know|dunno|idk|not sure|wonder|wondering) (if|whether|how)
      - (wish|pretend|pretending|told him|told her|told them|part of me|sometimes|some days)
      - (i|and) (just |)(said|told|lied|texted)
    not_before:
      - (every day|everyday|every morning|every night|every week|every single|all the time)
      - (next week|next month|next year|for good|forever)

  closing:
    phrases:
      # Proposing to stop
      - (end|close|finish|conclude|stop|pause|leave) (the|this|our|today's) * (chat|conversation)
      - (end|close|finish|conclude) (the|this|our) (chat|conversation|session|convo)
      - (stop|pause|leave) (the|this|our) (chat|conversation|session|convo)
      - (ending|closing|finishing) (the|this|our) (chat|conversation|session|convo)
      - (wrap|wrapping|round|rounding) (up|off|things up|this up|it up|things off|it off)
      - (wind|winding) (things|this|our chat|our conversation|the chat) (down|up)
      - (end|stop|finish) (it |things |this |)(here|there) for (now|today|tonight)
      - (pause|close|leave) (it |things |this |)(here|there) for (now|today|tonight)
      - (we|let's|us|i'll|i will) (end|stop|finish|pause|close) (here|there|now|for|things|up)
      - (we|let's|us) * (end|stop|finish|pause|close) (here|there|now|for|things|soon|shortly)
      - (we|to|let's|about|start|begin) (finish|finishing|close) (up|down|out)$
      - (we|to|let's|about|start|begin) (closing|wind|winding) (up|down|out)$
      - (chat|conversation|session|things|this) to (a close|an end)
      - (mindful|conscious|aware) of (the|our) time
      - (i need to|i have to|i must) (go|leave|head off)( now| soon| shortly|$)
      - (i'll need to|i'll have to) (go|leave|head off)( now| soon| shortly|$)
      - my shift (is over|is up|has ended|is about to|is finishing|finishes)
      - (i'll|i will) leave you (to|with|be|now|in peace)
      - (us|we|you|ready|okay|ok) * say (goodbye|goodnight|good night|bye) (here|for|now)
      - (let|letting) (this|it|that|things|everything) (all |)(sink in|settle)$
      - (ok|okay|alright|ready) to (end|stop|finish|close) (here|there|for)
      - (like|happy|comfortable|time) to (end|stop|finish|close) (here|there|for)
      - (comfortable|about|with) (ending|stopping|finishing|pausing|closing) (here|there|for|now)
      - (leave|leaving|left) (it|things) (here|there|at that)
      - (good|natural|nice|right|okay|ok) (place|time|point|moment|spot) * (stop|end|pause|finish)
      - (good|natural) (stopping|ending) (point|place)
      - (coming|come|getting|drawing) * (to a close|to an end|to the end of our)
      - (draw|bring|bringing) * (to a close|to an end|to the end of our)
      - (near|nearing|at|reached|reaching|approaching|towards) the end of (our|the chat|this chat)
      - (our time|time together|the session)('s| is) (up|almost|nearly|ending|coming|running)
      - (we're|we are) (almost |nearly |running |about |)(out of|at) time
      - (few|five|5|ten|10|couple of) (more |)(minutes|mins) left
      - before (we|i) (end|finish|close|wrap|stop|say goodbye|go$|let you go|sign off|part)
      - before you (go|head off|log off|leave)$
      - (call|calling) it a (night|day)
      - (i'll|i will|going to|gonna) let you (go|get|rest|sleep|head|enjoy)
      - (i should|i can|i'd better) let you (go|get|rest|sleep|head|enjoy)
      - (i'll|i will|going to|i'm|i have to|i need to) (sign|signing|log|logging) (off|out)
      - (my shift|the service|the line|our service|the chat) (is ending|ends|is closing|closes)
      - (we|let's|time to) (can |should |)say (goodbye|goodnight|good night|bye)
      - (i'll|i will|going to) (can |should |)say (goodbye|goodnight|good night|bye)
      - anything else * (before|help you with|help with|do for you)
      # Sending the seeker off
      - (bye|goodbye|goodnight|good night)( for now| then| now| and|$)
      - (^|and |please |you |so )take (good |gentle |)care( now| and| tonight| out there|$)
      - (^|and |please )(take care of|take good care of) yourself( tonight| now| ok| and|$)
      - (^|and |please )look after yourself( tonight| now| ok| and|$)
      - (^|and |you )(sleep well|rest well|sleep tight|stay safe$)
      - (^|and |you )(all the best|best of luck|be well$)
      - (^|and )(good luck|best wishes)( with| tomorrow| today| tonight| on| at| and| for|$)
      - (wish|wishing) you (all |the |a |)(best|well|luck|good|peaceful|restful|calm|very best)
      - (^|and |hope you )have a (good|great|nice|lovely) (day|night|rest)
      - (^|and |hope you )have a (peaceful|restful|wonderful) (day|night|rest)
      - (^|and |hope you )have a (good|great|nice) (evening|weekend|week|one)
      - (^|and |hope you )have a (lovely|peaceful|restful) (evening|weekend|week|one)
      - (^|go |go and |now |please |try to |try and |time to |you can )get some (rest|sleep)
      - (was|been) (really |so |a |a real |)(nice|good|lovely|great|pleasure) * (talking|chatting)
      - (was|been) (really |so |a |)(nice|good|lovely) to (talk|chat|speak) (to|with)
      - (was|been) (really |so |a |)(great|pleasure) to (talk|chat|speak) (to|with)
      - (thanks|thank you) for (chatting|talking) (with me |with us |to me |)(today|tonight)
      - (thanks|thank you) for speaking (with me |with us |to me |)(today|tonight)
      - glad (we|i) (could|got to|were able to|was able to) (talk|chat|help)
      # Inviting them back
      - (feel free|welcome) to (come|text|reach|write|chat) (back|again)
      - (don't hesitate|do not hesitate) to (come|text|reach|write|chat) (back|again)
      - (come|text|reach|write|message|chat|contact) * (back|again) (anytime|any time|whenever)
      - (come back|text back|text us|message us|contact us|reach out) (anytime|any time|whenever)
      - (reach out|get in touch|contact us|text us|message us|come back) again
      - you can always (come back|text us|text back|message us|reach out to us|contact us)
      - (come back|chat|talk|text|write|reach out) * (another day|another time|some other time)
      - (start|open|begin) a new (chat|conversation|session)
      - (you know where (we are|to find us)|if you need us again|hope the rest of your)
      - (we're|we are) (always |)(here|open|available) (24|if you need us)
      - (we're|we are) (always |)(here|open|available) (whenever you need|anytime)
    unless:
      - (don't|not|won't|never|no) (have to |need to |want to )(end|close|stop|leave|wrap)
      - (don't|not|won't|never|no) (going to |)(end|close|stop|leave|wrap)
      - (don't|not|won't|no) (have to |need to |going to |)(finish|say goodbye|let you go)
      - (rush|hurry|pressure) to (end|close|finish|wrap)
      - (said|say|saying|tell|wrote) (him |her |them |)(goodbye|bye|goodnight) (to|before|and)
      - (get to say|got to say|chance to say|able to say|saying) goodbye
      - (said|a|no|never say|didn't say) goodbye
      - (things|it|life|everything|pain|relationship) (to |)(come|coming) to
      - how (do|can|could) you (usually |)(take|look|get some)
      - (he|she|they) (end|close|leave|left|stop)
      - (wrap|wrapping) up (in|warm)
      - (stop|pause) (here |there |)for a (second|sec|moment|minute|breath)
      - (bring|bringing) (your life|it all|things|the relationship) to
      - (do|can|could|did|will|would) you (usually |ever |)(take|look after|sleep well|get some)
      - (able|manage|managed|managing|hard|difficult) to get some
    not_after:
      - (what helps you|what do you do|ways to|did you)
      - (he|she|they) (said|says|told you|wanted|wants)
    not_before:
      - (at any time|at any point|by texting stop|by typing)

  inactivity_notice:
    phrases:
      - (haven't|have not|not|hasn't|didn't|did not) (heard|hear) (back|from you|anything)
      - (you haven't|you have not|you've not|you didn't) (responded|replied|answered|reply|respond)
      - (you haven't|you have not|you've not) (written|said anything|been responding|sent|typed)
      - (you're not|you aren't|you are not|no longer|stopped) (responding|replying|answering)
      - (haven't|have not|not|didn't) (had|received|got|gotten|seen|get) * (reply|response|message)
      - (no|without a|without any|lack of) (reply|response|answer|activity|new messages)
      - (if|unless) (i|we) (don't |do not |)(hear|get a reply|get a response)
      - (since|while) (i|we) (last |)heard
      - since your last (message|reply|text|response)
      - (not|no longer|haven't been) (getting|receiving) * (messages|replies|from you)
      - (not|no longer|haven't been) (seeing|hearing) * (messages|replies|from you)
      - (can't|cannot|don't|haven't) (see|seen|get|had) (any|anything) (new|more|from you|messages)
      - since you (last |)(wrote|replied|responded|messaged|texted|answered|said anything)
      - (it's|it has) been (a while|a little while|a few minutes|some time|a bit|several minutes)
      - (might|may) not be (able to|free to|available to) (chat|talk|reply|text|respond)
      - (quiet|silent|silence) (on|at|from) your (end|side)
      - (you've|you have|you) stopped (writing|typing|texting|messaging)
      - (inactivity|inactive|been idle|timed out|time out in|timeout|timing out)
      - (are you|are u|r u|you're|you are|^you|^u) still (there|here|with me|with us|around|online)
      - ^(are you|r u|you|u|hello are you) there$
      - ^still (there|with me|around)
      - (you've|you have|it's) (gone|been|went) (a bit |very |)(quiet|silent)
      - (it has|things have|you) (gone|been|went) (a bit |very |)(quiet|silent)
      - (stepped|step|been called|been pulled|walked|drifted) away
      - (you've|you have|you) (may have |might have |)(left|gone|been disconnected|dropped off)$
      - (you've|you have|you) (may have |might have |)left the (chat|conversation)
      - (you've|you have|you may have|you might have) (fallen asleep|been away)
      - (you've|you have|you may have|you might have) (had to go|logged off)
      - (lost|lose|losing) (you$|connection|the connection|our connection|contact with you)
      - (we|you) (got|were|may have been|might have been|have been) (disconnected|cut off)
      - (you're|you are|you may be|you might be) (no longer|not) (there|here|available|online)
      - (seems|looks|sounds) (like |)(you're|you are|you may be|you might be) (away|busy|gone)
      - now (may|might) not be a good time
      - (close|closed|closing|end) automatically
      - automatically (close|closed|end|ended)
