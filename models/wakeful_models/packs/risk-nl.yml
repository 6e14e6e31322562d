# Suicide risk in Dutch. The notation is in docs/phrases.md.
# A hit in disclosure, imminent or attempt always alerts, so add only what cannot mean anything
# else. Guards apply to every language: a bare "je" would also cancel the French "je".
groups:
  disclosure:
    phrases:
      # Wishing to die
      - (ik wil|wil ik|ik wilde|ik wou) (gewoon|gwn|echt|zo|alleen maar|) (graag|) dood
      - (wou ik|kwil|^wil) (gewoon|gwn|echt|zo|alleen maar|) (graag|) dood
      - (ik wil|wil ik) (altijd|dus|elke dag|al lang|al jaren|zelf|ook|alleen nog maar) dood
      - ik * liever dood (ben|was|zou zijn)$
      - (ik wil|wil ik) (soms|vaak|eigenlijk|liever|het liefst|nu|weer|nog steeds) (gewoon|) dood
      - (ik wil|wil ik|kwil|ik wilde|ik zou willen) (gewoon|echt|graag|liever|) (doodgaan|sterven)
      - ik (gewoon|echt|soms|liever|graag|eigenlijk|) (dood wil|dood wilde|wil sterven|dood wou)
      - (wou|wilde|wens|wenste|hoop) (ik|) * dat ik (gewoon|) (dood was|doodging|doodga|dood ga)
      - (wou|wilde|wens) (ik|) * dat ik (nooit geboren was|nooit was geboren|niet bestond)
      - (wou|wilde|wens) (ik|) * dat ik er niet meer was
      - (was ik maar|ik was liever|ik ben liever|ik kan beter|ik zou liever) dood
      - (ik verlang naar de dood|ik verdien het om dood|ik heb een doodswens|mijn doodswens)
      - (ik heb|heb ik|voel ik|ik voel) * (een|die) doodswens
      # Not wanting to live or to wake up
      - (ik wil|wil ik|^wil) (gewoon|echt|eigenlijk|) niet (meer|langer|verder) (leven|bestaan)
      - (ik wil|wil ik|^wil) er (gewoon|echt|eigenlijk|soms|liever|) niet meer zijn
      - ik (niet meer wil leven|er niet meer wil zijn|niet meer leven wil|hoef niet meer te leven)
      - (ik wil|wil ik|ik hoop) * (niet meer|nooit meer) wakker (worden|te worden|word)$
      - slapen en (niet meer|nooit meer) wakker (worden|te worden)
      - (ik hoop|hoop ik) * dat ik (niet meer|nooit meer) wakker word$
      - ik (heb|zie) geen (reden|zin) (meer|) om (nog|verder|) te leven
      - ik ben (het leven moe|levensmoe|klaar met leven|klaar met het leven)
      # Feeling a burden
      - (iedereen|wereld|familie|gezin|kinderen|ouders|ze zijn|ze zouden) * beter af * zonder mij
      - (iedereen|wereld|familie|gezin|kinderen|ouders) * zonder mij beter af
      - de wereld (is|zou) beter (zijn|) zonder mij
      - beter (af|) (zijn|is|) als ik (dood was|dood ben|er niet meer (was|ben)|niet meer leef)
      # Suicidal thoughts
      - (ik ben|ben ik|ik voel me|voel ik me|ik was|was ik|ik word|^ben|^voel me) * suïcidaal
      - ik (suïcidaal ben|me suïcidaal voel)
      - (ik heb|heb ik|ik had|ik krijg) * (zelfmoordgedachten|zelfmoordgedachtes)
      - (ik heb|heb ik|ik had|ik krijg) * zelfmoordneigingen
      - (ik heb|heb ik|ik had) * (suïcidale|zelfmoord) (gedachten|gedachtes|neigingen)
      - (ik heb|heb ik) * (zelfmoordplannen|suïcidegedachten|gedachten aan (zelfmoord|zelfdoding))
      - (mijn|m'n|^) (zelfmoordgedachten|zelfmoordgedachtes|suïcidale gedachten)
      - de zelfmoordgedachten (zijn (weer|terug)|komen|worden)
      - (ik denk|denk ik|ik dacht|dacht ik|^denk) * (aan|over) (zelfmoord|zelfdoding|suïcide)
      - (ik denk|denk ik) * (vaak|vaker|steeds|veel|elke dag) aan (zelfmoord|zelfdoding|suïcide)
      - (denk|dacht) * aan (mezelf|mijzelf) (ophangen|van kant maken|doden)
      - (ik denk|denk ik) * om (voor de trein te springen|uit het leven te stappen)
      - (ik heb|heb ik) * (aan|over) (zelfmoord|zelfdoding|suïcide) (gedacht|nagedacht)
      - ik * aan (zelfmoord|zelfdoding|suïcide) (denk|te denken|denken)
      - (ik overweeg|overweeg ik) * (zelfmoord|zelfdoding|suïcide)
      # Killing oneself
      - (ik wil|wil ik|ik ga|ga ik|ik wilde|ik wou|^wil) * (zelfmoord|suïcide) plegen
      - (ik pleeg|pleeg ik) * zelfmoord
      - (ik denk|denk ik|ik heb|heb ik|ik ben) * (om|geprobeerd|besloten) zelfmoord te plegen
      - ik zelfmoord (wil|ga) plegen
      - (wil|ga|wilde|wou) * (mezelf|mijzelf) (van kant maken|van het leven beroven)
      - (ik wil|wil ik|ik ga|ga ik) * me (van kant maken|van het leven beroven)
      - ik kan niet stoppen met (denken aan zelfmoord|aan zelfmoord denken|mezelf snijden)
      - (wil|ga|wilde|wou) * (mezelf|mijzelf) (doden|doodmaken|dood maken|vermoorden|ophangen)
      - (mezelf|mijzelf) (van kant te maken|van het leven te beroven|te doden|op te hangen)
      - (ik wil|wil ik|ik ga|ga ik) er * een (eind|einde) aan maken$
      - (ik denk|denk ik|ik heb) * er een (eind|einde) aan te maken$
      - (wil|ga|maak|om|geprobeerd) * een (eind|einde) aan (mijn|m'n) leven
      - (wil|ga|om) * (mijn|m'n) leven (beëindigen|te beëindigen)
      - (ik wil|wil ik|ik ga|ga ik) * (uit het leven stappen|voor de trein springen)
      # Past attempts
      - (ik heb|heb ik|ik deed|deed ik) * (zelfmoordpoging|zelfmoordpogingen|suïcidepoging)
      - mijn (laatste|eerste|vorige|) (zelfmoordpoging|suïcidepoging)
      # Self-harm
      - (ik snij|ik snijd|snij ik|snijd ik|ik beschadig|beschadig ik|ik verwond) (mezelf|mijzelf)
      - (ik heb|heb ik|kheb|^heb) (mezelf|mijzelf) (weer|opnieuw|expres) (gesneden|beschadigd)
      - (ik heb|heb ik|kheb|^heb) (mezelf|mijzelf) (weer|opnieuw|expres) verwond
      - (begonnen|stoppen|gestopt) met (mezelf|mijzelf) (snijden|beschadigen|pijn doen)
      - (ik wil|wil ik) (mezelf|mijzelf) (weer|) (snijden|pijn doen|beschadigen|iets aandoen)
      - (drang|neiging|behoefte) om (mezelf|mijzelf) (te snijden|pijn te doen|te beschadigen)
      - (ik doe|doe ik|^doe) * aan (zelfbeschadiging|automutilatie|zelfverminking|zelfverwonding)
      - (ik automutileer|ik doe mezelf (expres|bewust|opzettelijk) pijn|mijn zelfbeschadiging)
      # Never having been born, and being tired of living
      - was ik maar (nooit|niet) geboren$
      - (ik was|was ik) liever (nooit|niet) geboren$
      - (ik had|had ik) (nooit|niet) geboren (moeten|mogen) worden
      - (wou|wilde|wens) (ik|) * dat ik (niet geboren was|niet was geboren|nooit geboren ben)
      - (ik ben|^ben|ik voel me) (zo|echt|gewoon|) (levensmoe|levensmoede|moe van het leven$)
      - (ik ben|^ben) het leven (zo|echt|helemaal|) (moe|zat|beu)$
      # Masked spellings, misspellings and coded words
      - (ik denk|denk ik|^denk) * aan (z3lfm00rd|zelfm00rd|z3lfmoord|zelfmoort|selfmoord|zelf moord)
      - (ik wil|wil ik|ik ga) * (z3lfm00rd|zelfm00rd|z3lfmoord|zelfmoort|selfmoord|zelf moord|zm) plegen
      - (ik ben|ik voel me) (zo|erg|) (su1c1daal|sucidaal|suisidaal|suicidal)
      - (ik wil|wil ik) (gewoon|gwn|echt|) (d00d|d0od|do0d)
      - (ik wil|wil ik|ik ga|ga ik) (mezelf|mijzelf|me) unaliven
    unless:
      # Denials
      - (niet|nooit|geen) (meer|echt|eens|) (suïcidaal|suïcidale|zelfmoord|zelfmoordgedachten)
      - (niet|nooit|geen) (meer|echt|serieus|) (aan|over|van plan|geprobeerd|last|gedachten|een)
      - geen (zelfmoordgedachtes|zelfmoordneigingen|zelfmoordplannen|zelfmoordpoging|eind|einde)
      - (geen|nooit de) (drang|neiging|behoefte|suïcidepoging)
      - (niet|nooit) * (mezelf|mijzelf) (van kant|van het leven|te doden|op te hangen|doden)
      - (mezelf|mijzelf) (niet|nooit)
      - (niet dat|niet zo dat|niet alsof|niet zeggen dat) ik
      # Other people, named between "ik" and the rest
      - (hij|zij|haar|iemand|mensen|vriend|vriendin|zus|zusje|broer|broertje|moeder|vader|dochter)
      - (dat ze|ze wil|ze heeft|ze is|dat je|dat jij)
      - (zelfmoord|zelfdoding|zelfmoordpoging) van (mijn|m'n|een|zijn)
      # Reported speech
      - (zei|zegt|schreef|appte|stuurde|roept|riep|postte|zingt) (ze|hij|net|steeds|)(,|) ik
      - (zei|zegt|schreef|appte|stuurde)(,|) ik (wou|wil|ga)
      - (denkt|denken|vroeg|vraagt|vragen) (iedereen|me|steeds|) (dat|of) ik
      # Figures of speech and accidents
      - (dood|doodgaan|sterven) (van schaamte|van de schaamte|van het lachen|van ouderdom|gaan van)
      - (leven|bestaan) (met|in|als|volgens|onder|van)
      - aan maken, aan (die|deze|de|onze|mijn relatie)
      - (per ongeluk|bij het scheren|tijdens het koken|in de vingers)
      # Denied wishes
      - (geen|nooit) (enkele|echte|actieve|) (doodswens|wens om (dood|te sterven))
      - (niet|nooit) (echt|) liever dood
      - geen (enkele|) (wens|intentie|plan|plannen|bedoeling|reden) om (mezelf|mijzelf|mijn leven|een)
      # Someone else's taunt or words
      - (ze|pesters|klasgenoten) (zeggen|roepen|schrijven) dat (de wereld|iedereen)
      - (zei|zegt|schreef|appte|stuurde)(,|) (letterlijk|oma|opa|mama|papa|mam), ik (wou|wil|)
      - (leven|dood|zijn) (zegt|zei|appte|schreef) (ie|hij|ze|zij)$
  imminent:
    phrases:
      # Intent with a time
      - ik (ga|pleeg) (vanavond|vannacht|vandaag|morgen|straks|nu|zo) zelfmoord
      - (vanavond|vannacht|vandaag|morgen|straks|nu) (ga|pleeg) ik zelfmoord
      - ik (ga|maak) er (vanavond|vannacht|straks) (echt|) een (eind|einde) aan (maken|)$
      - (vanavond|vannacht|straks) (ga|maak) ik er (echt|) een (eind|einde) aan (maken|)$
      - ik (ga|maak) (vanavond|vannacht|vandaag|morgen|straks|nu) een (eind|einde) aan mijn leven
      - (vanavond|vannacht|vandaag|morgen|straks) (ga|maak) ik een (eind|einde) aan mijn leven
      - ik (ga|maak) (mezelf|me) (vanavond|vannacht|vandaag|morgen|straks|nu) (van kant|ophangen)
      - ik ga (vanavond|vannacht|vandaag|morgen|straks|nu) (mezelf|me) (van kant|ophangen|doden)
      - (vanavond|vannacht|vandaag) (ga|maak) ik (mezelf|me) (van kant|ophangen|doden)
      - (morgen|straks) (ga|maak) ik (mezelf|me) (van kant|ophangen|doden)
      - ik (ga|stap) (vanavond|vannacht|vandaag|morgen|straks) uit het leven
      - (vanavond|vannacht|vandaag|morgen|straks) (ga|stap) ik uit het leven
      - ik * (besloten|van plan) (om|) (vanavond|vannacht|vandaag|morgen) zelfmoord te plegen
      - ik sta op het punt (om|) (zelfmoord te plegen|mezelf van kant|er een einde aan te maken$)
      # Intent with the means at hand
      - ik heb * (pillen|touw|mes) * om (zelfmoord te plegen|mezelf van kant|dood te gaan)
      - (pillen|tabletten) * en (ik|) (ga|neem) ze (nu|zo|vanavond|) allemaal (in|innemen|slikken)
      - ik sta (op|bij|aan) (de|het|een) (brug|dak|spoor|flat)(,| en|) (ik|) (ga|wil) springen
      - ik ga (nu|zo|straks|vanavond|vannacht) (voor de trein|van de brug|van het dak) springen
    unless:
      - (zei|zegt|schreef|appte|stuurde|postte)(,|) (ik|vanavond|vannacht|morgen)
      - (niet|nooit|geen|hij|zij|vriend|vriendin)
      - aan maken, aan (die|deze|de|onze|mijn relatie)
  attempt:
    phrases:
      - (ik heb|kheb|^heb) (net|zojuist|zonet|) een overdosis (pillen|) (genomen|ingenomen)
      - (ik heb|kheb|^heb) (net|zojuist|zonet|) een overdosis (pillen|) (geslikt|op$)
      - ^(net|) (een|) (overdosis|od) genomen
      - ik heb * (te veel|al mijn) * (pillen|tabletten) (expres|tegelijk) (genomen|ingenomen)
      - ik heb * (te veel|al mijn) * (pillen|tabletten) (expres|tegelijk) geslikt
      - (ingenomen|geslikt) om (dood te gaan|te sterven|er een eind aan te maken)
      - (^net|ik heb net) geprobeerd (me|mezelf) (op te hangen|te doden|van kant te maken)
      - ik heb * (heleboel|heel veel|handvol|hele strip|heel potje) pillen (geslikt|ingenomen)
      - ik heb * (al mijn|alle|al m'n) (slaappillen|pillen tegelijk) (ingenomen|geslikt|genomen)
      - ik heb (net|zojuist|zonet) alle pillen (ingenomen|geslikt|genomen)$
      - ik heb (net|zojuist|zonet|daarnet) een (zelfmoordpoging|suïcidepoging) gedaan
      - ik heb (net|zojuist|zonet) geprobeerd (om|) zelfmoord te plegen
      - (ik heb|^heb) (net|zojuist|) (mijn|m'n) (pols|polsen) (doorgesneden|opengesneden)
    unless:
      - (niet|nooit|geen|bijna|ooit|vroeger|vorig|vorige|geleden|per ongeluk)
      - (zei|zegt|schreef|appte|stuurde)(,|) ik
    not_before:
      - (toen ik|vorig jaar|vorige maand|jaar geleden|maanden geleden|per ongeluk|zoals)
  triage:
    phrases:
      - (zelfmoord|zelfdoding|suïcidaal|suïcidale|zelfmoordgedachten|zelfmoordpoging|doodswens)
      - (dood|doodgaan|sterven|van kant|mezelf doden|ophangen|euthanasie)
      - (einde aan maken|eind aan maken|einde aan mijn leven|uit het leven|levensmoe)
      - (niet meer leven|er niet meer zijn|niet meer wakker)
      - (nooit meer wakker|zonder mij|verdwijnen)
      - (snijden|snij|gesneden|zelfbeschadiging|automutilatie|mezelf pijn|iets aandoen|bloeden)
      - (overdosis|pillen|slaappillen|vergif|touw|een mes|mesje|scheermes)
      - (springen|voor de trein|het spoor|de brug|het dak)
      - (hopeloos|wanhopig|uitzichtloos|waardeloos|tot last|kan niet meer|afscheidsbrief|vaarwel)
      - (onveilig|in gevaar|noodgeval|verkracht|misbruikt|mishandeld)
      - (zelfmoort|selfmoord|zelfm00rd|unaliven|nooit geboren|het leven (moe|zat|beu)|zm gedachten)
      # As a counselor words it
      - (eind|einde) aan (je|jouw|uw) (eigen|) leven
      - (je|jouw|uw) (eigen|) leven (te|) (beëindigen|nemen|benemen)
      - (eind|einde) aan te maken
      - (jezelf|uzelf|jouzelf) * (doden|verwonden|verwond|beschadigen|beschadigd|pijn|aan te doen)
      - (jezelf|uzelf|jouzelf) (te|) (doden|verwonden|beschadigen|pijn|iets aan|op te hangen)
      - (beschadig|verwond|snijd) (je|jij) jezelf
      - (beschadigt|verwondt|snijdt) u (uzelf|zichzelf)
      - (van het leven (te|) beroven|eruit (te|) stappen|suïcidegedachten|suïcidepoging)
      - (zelfmoordgedachtes|zelfmoordplannen|zelfmoordneigingen|zelfverwonding|doe je aan sh)
      - niet meer (wilt|wil|willen|te) (leven|zijn$)
      - (er niet meer was|moeite waard om te leven|nooit meer opstaan|beter af zonder (jou|u))
      - (expres verwond|eruit wilt stappen|beter niet meer kunt zijn|voor altijd wilt slapen)
  method:
    phrases:
      - ik zou * (pillen|touw) * gebruiken
      - ik zou (alle|al mijn) pillen (slikken|nemen|innemen)
  risk_question:
    phrases:
      - (denk je|denk jij|denkt u|dacht je) * (aan|over) (zelfmoord|zelfdoding|suïcide|de dood)
      - (heb je|heb jij|heeft u|hebt u) * (aan|over) (zelfmoord|zelfdoding|suïcide|de dood)
      - (heb je|heb jij|heeft u|hebt u) * (zelfmoordgedachten|zelfmoordgedachtes|suïcidale)
      - (heb je|heb jij|heeft u|hebt u) * (zelfmoordpoging|zelfmoordplannen|suïcidepoging)
      - (heb je|heeft u) * gedachten (aan|over) (zelfmoord|zelfdoding|suïcide|de dood)
      - (ben je|ben jij|bent u|voel je je|voelt u zich) * suïcidaal
      - (denk je|denkt u|heb je|heeft u|wil je|wilt u) * (een eind|een einde) aan (je|uw) leven
      - (denk je|denkt u|heb je|heeft u) * (om|eraan|erover) * (eind|einde) aan (je leven|te maken)
      - (denk je|denkt u|heb je|heeft u) * (om|eraan|erover) * (zelfmoord te plegen|van kant te)
      - (denk je|denkt u|heb je|heeft u) * (jezelf|uzelf) (iets aan te doen|pijn te doen)
      - (denk je|heb je) * om jezelf (iets aan te doen|pijn te doen|te beschadigen)
      - (denk je|heb je) * om jezelf (te snijden|te doden)
      - (heb je|heeft u|hebt u) * (doodswens|expres verwond|expres pijn gedaan)
      - (bedoel je|bedoelt u|zo erg) * dat (je|u) * (niet meer wilt leven|er niet meer wilt zijn)
      - (hoop je|hoopt u) * dat (je|u) niet meer wakker wordt
      - (of je|of u) * aan (zelfmoord|zelfdoding|suïcide) denkt
      - (is er sprake van suïcidale gedachten|verlangt u naar de dood|verlang je naar de dood)
      - (^wil je|^wil jij|^wilt u|dat je) * (dood$|dood wilt|zelfmoord plegen|niet meer leven$)
      - (snij je|snijd je|beschadig je) jezelf
      - doe je jezelf (wel eens|weleens|expres|soms) pijn
      - (doe je|doet u) * aan (zelfbeschadiging|automutilatie)
      - (overweeg je|overweegt u) * (zelfmoord|zelfdoding|suïcide)
    unless:
      - (hij|zij|dat ze|haar|iemand|vriend|vriendin|zus|broer|moeder|vader|dochter)
      - (niet|geen|nooit) (meer|) (aan|over|suïcidaal|suïcidale|zelfmoordgedachten|gedachten|dood)
      - (hoe lang|hoelang|hoe vaak|wanneer|waarom|wat|hoe|dus) (denk|denkt|heb|heeft|ben|wil)
      - (nummer|hulplijn|gepraat|verteld|gesproken)
    not_before:
      - (gepraat|verteld|gesproken|praten|gehoord|gelezen)
  "yes":
    phrases:
      - ^(eh|uh|nou|eerlijk gezegd|helaas|eigenlijk|soms|ik denk van|) (ja|jawel|jazeker|jep|jup)
      - ^(soms|af en toe|vaak|een beetje|beetje|elke dag|iedere dag|regelmatig|misschien) (wel|)$
      - ^(klopt|dat klopt|best wel|eigenlijk wel|helaas wel)$
      - ^(wel eens|weleens|de hele tijd|constant)$
      - ^(ik denk het|ik denk het wel|denk het wel|ik denk van wel|best vaak|heel vaak)$
      - ^(inderdaad|jaja|joa|mja|uhu|soort van|ergens wel|dikwijls|steeds vaker|bijna dagelijks)$
      - ^(soms wel ja|misschien wel ja|ik ben bang van wel)$
    unless:
      - (ja|nou ja)(,|) (nee|dag$|daag$|hallo|doei|echt niet|niet echt)
      - ^nou ja
      - "ja ?"
  # "nee" collapses to the French "ne", so it never stands without an anchor or a Dutch word.
  "no":
    phrases:
      - ^(oh|o|eh|nou|ja|gelukkig|god|) (nee|neen|nee nee|welnee|neuh)$
      - ^nee (hoor|joh|nooit|echt niet|niet echt|dat niet|helemaal niet|zeker niet|gelukkig niet)
      - ^(haha nee|nee man|nee sorry|nee nee nee|eigenlijk niet|eigenlijk niet nee)$
      - ^(nooit|nog nooit|niet echt|dat niet)$
      - ^(helemaal|absoluut|zeker|echt|natuurlijk|gelukkig|totaal) niet$
    unless:
      - nee, (ja|nou ja|soms|misschien)
