# Model-written for Wakeful, under its licence. Nothing here is taken from LIWC.
# A final * matches any ending, and _ joins a phrase. A word also counts for its category's parents.
i: i me my mine myself i'm im i've ive i'd i'll
we: we us our ours ourselves we're we've we'd we'll let's
you: you your yours yourself yourselves you're youre you've you'd you'll u ur ya y'all
she_he: she her hers herself he him his himself she's he's shes hes she'd he'd she'll he'll
they: they them their theirs themselves themself they're theyre they've they'd they'll
impersonal_pronoun: >-
  it its it's it'll itself this that that's thats these those what what's whats whatever which
  whichever who who's whom whose whoever anybody anyone anything everybody everyone everything
  somebody someone something nobody nothing other others another thing things stuff oneself
article: a an the
preposition: >-
  about above across after against along among around as at before behind below beneath beside
  besides between beyond by despite down during except for from in inside into like near of off on
  onto out outside over per regarding since than through throughout till to toward towards under
  unlike until up upon versus via with within without
auxiliary_verb: >-
  am is are was were be been being isn't isnt aren't arent wasn't wasnt weren't ain't do does did
  doing done don't dont doesn't doesnt didn't didnt have has had having haven't havent hasn't hadn't
  can cannot can't cant could couldn't couldnt may might must mustn't ought shall should shouldn't
  will won't wont would wouldn't wouldnt i'm im i've ive i'd i'll we're we've we'd we'll you're youre
  you've you'd you'll she's he's she'd he'd she'll he'll they're they've they'd they'll it's that's
  there's what's gonna
adverb: >-
  absolutely actually again almost already also always anyway apparently back barely basically
  certainly clearly completely constantly definitely easily especially even eventually ever exactly
  extremely finally fully generally hardly here honestly hopefully how however immediately indeed
  instead just lately maybe mostly nearly never now often only perhaps possibly pretty probably quite
  rarely rather really seriously simply so somehow sometimes somewhat soon still there there's
  too totally truly typically usually very well when where why yet
conjunction: >-
  although and as because but cause cos cuz however if nor once or otherwise plus since so then
  therefore though tho thus unless until when whenever whereas wherever whether while yet
negation: >-
  no not never none nor neither nobody nothing nowhere nope nah without cannot can't cant don't dont
  doesn't doesnt didn't didnt isn't isnt aren't arent wasn't wasnt weren't ain't haven't havent
  hasn't hadn't won't wont wouldn't wouldnt couldn't couldnt shouldn't shouldnt mustn't idk
quantifier: >-
  all amount any bit both bunch couple each either enough entire every extra few fewer least less
  little lot lots majority many more most much multiple numerous part percent plenty several single
  some ton tons various whole
number: >-
  zero one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
  fifty hundred* thousand* million* first second third fourth fifth half twice dozen* 0* 1* 2* 3* 4*
  5* 6* 7* 8* 9*
interrogative: how what what's whats when where whether which who who's whom whose why
comparison: >-
  best better bigger biggest compar* different differently easier easiest equal* greater greatest
  harder hardest healthier higher least less longer lower more most older same similar* smaller
  stronger than unlike worse worst younger
verb: >-
  accept accepted allow allowed allows ask asked asking asks became become becomes becoming began
  begin begins believe believed bring brings brought call called calling came change changed choose
  chose come comes coming consider continue create deal dealing decide decided explore feel feeling
  feels felt find finding finds found gave get gets getting give given gives giving go goes going
  gone got happen happened happening happens hear heard help helped helping helps hold hope keep
  keeping keeps kept knew know knowing known knows learn learned learning leave leaving left let
  listen live lived lives living look looked looking looks lose lost made make makes making mean
  means meant move moved need needed needs notice put read remember run said saw say saying says see
  seeing seek seem seemed seems seen share show sit sleep sound sounds speak spend start started stay
  stop stopped suggest take taken takes taking talk talked talking tell telling tells think thinking
  thinks told took tried tries try trying turn understand use used using wait want wanted wants went
  wish wonder work worked working write wrote
affect: emotion* feelings mood moods moody
positive_emotion: >-
  accepta* accepting admir* amazing appreciat* awesome beautiful benefi* best better bless* brave*
  calm* cheer* comfort* confidence confident congrat* courag* delight* ease eager* encourag* enjoy*
  enthusias* excellent excit* fantastic fine forgiv* fortunate* freedom fulfil* fun funny generous
  gentl* glad good grateful gratitude great happi* happy healing healthy helpful honest honesty hope
  hoped hopeful* hopes hoping inspir* joy joyful kindness laugh* luck lucky nice optimis* patience
  peace* pleasant pleased pleasur* positiv* pride proud reassur* relax* relief reliev* resilien*
  respect respected respectful safe safer satisf* secure smil* strength* strong success* support
  supported supportive thank* trust trusted trusting valuable valued welcom* wonderful worthwhile worthy
negative_emotion: >-
  ashamed awful bad badly betray* blam* broken burden* difficult* disappoint* disgust* dislik*
  distress* embarrass* envy exhaust* fail* fault guilt* harm harmed harmful horribl* humiliat* hurt*
  jealous* mess nasty negativ* numb pain painful pains pathetic problem* regret* reject* shame*
  struggl* stuck stupid suffer* terribl* toxic trapped trauma* troubl* ugly unfair unhealthy upset*
  useless victim* weak weakness worse worst wrong
anxiety: >-
  afraid alarm* anxi* apprehens* confus* dread* fear fear's feared fearful fearing fears freak*
  frighten* insecur* nervous* nightmare* obsess* on_edge overwhelm* panic* paranoi* phobi* pressur*
  restless* scare* scary shak* shy stress* tense tension terrif* terror uncertain* uncomfortabl*
  uneas* unsafe unsure vulnerab* worri* worry*
anger: >-
  abus* aggress* anger* angr* annoy* argu* assault* attack* bitter* bully* bullie* contempt* cruel*
  enrag* fed_up fight* fought frustrat* furious fury hate hated hateful hates hating hatred hostil*
  insult* irritab* irritat* mad offend* outrag* piss* rage raging resent* revenge rude scream*
  temper threat* violen* yell yelled yelling yells
sadness: >-
  abandon* alone cried cries cry crying defeat* depress* despair* devastat* discourag* emptiness
  empty gloom* grief griev* heartbr* helpless* hopeless* isolat* lonel* lose losing loss losses lost
  miser* miss missed missing mourn* sad sadden* sadly sadness sob sobbing sorrow* sorry tearful
  tears unhapp* unloved weep* worthless*
love: >-
  adore* affection* beloved care cared cares caring cherish* compassion* cuddl* darling dear devoted
  empath* fond hug hugged hugging hugs intima* kiss* lovable love loved lovely lover* loves loving
  romanc* romantic* sweetheart tender* warmth
social: >-
  advice apolog* ask asked asking call called chat* communicat* contact* conversation* discuss*
  email* help helped helping invit* listen* meet meeting messag* relationship* said say saying says
  share shared sharing social* speak* talk* tell telling text texted texting told
family: >-
  aunt* brother* cousin* dad dad's daddy dads daughter* divorc* families family* father* fianc*
  grandchild* granddad grandfather* grandma* grandmother* grandpa* grandparent* husband* marri* marry
  mom mom's mommy moms mother* mum mum's nephew* niece* parent* relatives sibling* sister* son son's
  sons spouse* stepdad stepfather stepmom stepmother uncle uncles wife* wives
friend: >-
  acquaintance* bestie bf boyfriend* buddies buddy classmate* colleague* companion* coworker* ex
  friend* gf girlfriend* mate mates neighbor* neighbour* pal pals partner* peer peers roommate*
humans: >-
  adolescent* adult* babies baby boy boys child child's children* female* folks girl girls guy guys
  human* individual individuals kid kids ladies lady male males man men people* person person's
  persons stranger* teen* woman women
insight: >-
  acknowledg* aware* belief* believ* clarif* conclu* consider considered considering curious decid*
  decision* discover* examin* explain* explanation* explor* figure figuring idea ideas identify*
  imagin* insight* interpret* knew know knowing knowledge known knows learn* meaning* mindful*
  notice* noticing perspective* question* realis* realiz* recogni* reflect* remember* sense think*
  thought thoughts understand* understood wonder wondered wondering
cause: >-
  affect affected affecting affects based because cause caused causes causing consequen* contribut*
  creat* cuz depend depending depends due effect* hence impact* influenc* lead leading leads led made
  make makes making origin* outcome* produc* purpose* react* reason* result* root since source*
  therefore thus trigger* why
discrepancy: >-
  could couldn't desir* expect* hope hoped hoping ideal* if lack* must need needed needing needs ought
  prefer* rather should shouldn't supposed wanna want wanted wanting wants wish* would wouldn't
tentative: >-
  almost apparently appear appears assum* chance depends doubt* dunno guess* hopefully if kind_of kinda
  likely may maybe might not_sure occasional* often or perhaps possib* potential* probabl* seem*
  somehow sometimes somewhat sort_of sorta suppose tend tends unclear unlikely unsure usually vague*
certainty: >-
  absolute* all always certain certainly certainty clear clearly completely definite* entirely
  essential* every everybody everyone everything exact* fact facts forever guarantee* indeed
  inevitabl* must never obvious* of_course perfect* sure surely total* true truly truth undoubtedly
inhibition: >-
  avoid* ban banned barrier* block* boundar* careful* constrain* control* denial deny* forbid*
  hesita* hid hidden hide hiding hold_back ignor* inhibit* limit* prevent* protect* quit refrain*
  refus* repress* resist* restrain* restrict* stop stopped stopping stops suppress* wait* withdr* withhold*
inclusion: add added addition* along also and both each includ* inclusive plus together too with
exclusion: >-
  although but differ* either else except* exclu* however instead nor not or otherwise rather though
  unless versus whereas whether without
see: >-
  appear* bright color* colour* dark* eye eyes image* light look looked looking looks observ*
  picture* saw see seeing seen sees sight stare* staring view* visib* visual* watch*
hear: >-
  hear heard hearing hears listen* loud* music noise* noisy quiet* said say saying says scream* shout*
  silen* sound sounded sounds speak* spoke* tone voice* whisper* yell yelled yelling
feel: >-
  ache* aching burn* cold feel feeling feelings feels felt hard heavy hot itch* numb rough sensation*
  sharp skin soft tight* tingl* touch* warm
perception: flavo* odor* perceiv* percept* scent* senses sensory smell* taste*
body: >-
  arm arms asleep belly blood bodies bodily body* bone* brain* breath* chest eye eyes face feet foot
  hair hand hands head heart leg legs lung* mouth muscle* neck nerve* shoulder* skin sleep* slept
  stomach* sweat* throat wrist*
health: >-
  addict* alcohol* antidepress* cancer* chronic* clinic* diagnos* disease* disorder* dizz* doctor*
  dose* drug* exercis* fatigue* headache* heal healed healing health* hospital* ill illness* injur*
  insomnia medic* meds nause* nurse* overdos* pain physical* physician* pill pills pregnan* prescri*
  recover* rehab* sick* surger* symptom* tired treatment* wellness
sexual: >-
  abortion* arous* asexual* bisexual* condom* erecti* erotic* gay homosexual* lesbian* libido lust*
  masturbat* naked nude* orgasm* porn* rape raped raping sex sexual* sexy virgin virginity
eating: >-
  anorexi* appetite ate beer* bing* breakfast bulimi* calorie* coffee cook* diet* dinner* drank drink*
  drunk eat eaten eating eats food* hunger hungry lunch* meal* nutrition* snack* starv* sugar tea
  water weight wine
affiliation: >-
  ally belong* bond* club* collaborat* communit* companion* connect* cooperat* friend* group* join*
  member* mutual* our ours partner* relationship* share shared sharing support* team* together us we
achievement: >-
  abilit* able accomplish* achiev* ambiti* attempt* capab* challeng* competen* determined effort*
  fail* goal* improv* master* motivat* overcom* plan planned planning plans practic* productiv*
  progress* skill* solution* solv* strateg* striv* succe* tried try trying win winning won
power: >-
  allow* assert* authorit* boss* command* control* demand* domina* empower* expert* forc* inferior*
  judg* law laws leader* manager* manipulat* obey* permission police power* punish* rule rules
  status submissive superior* weak weakness
reward: >-
  advantage* benefi* bonus* deserv* earn* enjoy* fulfil* gain* gift* opportunit* pleasur* prais*
  prize* profit* promot* reward* satisf* succe* treat win
risk: >-
  avoid* careful* caution* consequen* crisis danger* emergenc* harm harmed harmful harming hazard*
  lose losing protect* risk* safe safely safety secur* threat* troubl* unsafe warn*
past: >-
  ago asked became began been came did didn't didnt earlier ended felt former* found gave got grew had
  hadn't happened heard history kept knew left lived lost made meant memor* met moved past previous*
  said saw seemed started stopped thought told took tried used wanted was wasn't went were weren't
  worked yesterday
present: >-
  am are aren't can can't current* do does doesn't don't dont feel feels get gets goes has have i'm im
  is isn't it's know knows makes means need needs now nowadays present presently says seem seems
  that's they're think thinks today tonight want wants we're you're
future: >-
  ahead anticipat* eventually expect* future going_to gonna he'll hope hopefully i'll it'll later next
  plan planning plans shall she'll someday soon they'll tomorrow upcoming we'll will won't you'll
motion: >-
  approach* arriv* bring* came carry* climb* come comes coming danc* drive driving drove enter entered
  escap* fall falling fell fly follow* forward go goes going gone jump* leave leaving move* moving
  pull* push* ran reach* return* run running step steps throw* travel* turn turning visit* walk* went
space: >-
  above across anywhere apart area* around at away behind below beside between big bottom close closer
  deep* direction* distan* down edge everywhere far front here high in inside into large level* local*
  low middle near* on out outside over place* room side small somewhere space* there top under up
  where wide within world
time: >-
  after afternoon* again age ago already always before begin* daily day days during early end ended
  evening* ever finally first frequent* hour* immediate* last late lately later long meantime minute*
  moment* month* morning* never next night nights now often once period* quick* recent* slow* sometimes
  soon start* still sudden* then time times today tomorrow tonight until week* when while year* yesterday
work: >-
  academic* assignment* boss* business* career* class classes colleague* college* company coworker*
  deadline* degree* educat* employ* exam exams fired grade* graduat* hired homework interview* job jobs
  manager* office* profession* project* retire* school* student* studies study* teacher* test tests
  unemploy* universit* work worked worker* working workplace works
leisure: >-
  art arts beach bike book books camping concert* danc* draw drawing film* fun game* gaming garden*
  guitar gym hike hiking hobb* holiday* jog* journal* movie* music* netflix paint* park parties party
  play* read reading relax* shopping sing singing song* sport* swim* television travel* tv vacation*
  video* yoga youtube
home: >-
  apartment* bath bathroom* bed bedroom* chore* clean* couch domestic door* dorm* garden* home homeless
  homes house* housing kitchen* landlord* laundry neighbor* neighbour* pet pets rent room roommate* shower*
money: >-
  afford* bank* bill bills borrow* bought broke budget* buy* cash cheap* cost* credit debt* dollar*
  expens* fee fees financ* income* insurance loan* money mortgage* owe paid pay paying payment* poor
  poverty price* rent rich salar* savings tax taxes wage*
religion: >-
  allah angel angels atheis* bible* buddh* catholic* christ christian* church* divine faith god god's
  gods heaven* hindu* holy islam* jesus jewish lord mosque* muslim* pastor* pray* priest* rabbi
  religio* sacred sin sinful sins soul* spirit* temple* worship*
death: >-
  bereave* buried burial cemeter* coffin* corpse* cremat* dead deadly death* deceased die died dies
  dying fatal* funeral* grave homicid* kill* kms lethal* mortal* mourn* murder* overdos* passed_away
  suicid* widow*
psychology: >-
  adhd attachment behavio* bipolar cbt cogniti* conscious* cope coping counsel* dbt defens* ego emdr
  esteem identity meditat* mental* mind mindful* mindset narciss* ocd personalit* psych* ptsd schizo*
  self subconscious* therap* trauma* unconscious* validat*
swear: >-
  arse ass asshole* bastard* bitch* bloody bullshit crap* cunt* damn* dick dickhead ffs fuck* goddamn*
  hell motherfuck* piss* prick screwed shit* suck sucked sucks wtf
netspeak: >-
  af atm bc bf brb btw cuz fml gf haha* hehe* idc idk ikr imo irl k kms lmao lol ngl nvm omg pls plz
  ppl rn smh tbh tho thx ty u ur wtf xx
assent: absolutely agree agreed alright aye cool exactly indeed k kk of_course ok okay sure yea yeah yep yes yup
nonfluency: ah ahh* er erm hm hmm* huh mhm mm mmm* oh ohh* ugh* uh uhh* um umm* well
filler: anyhow anyway anyways basically blah dunno kinda literally or_whatever sorta whatever y'know
