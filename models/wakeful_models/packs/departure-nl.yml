# How a chat ends, in Dutch (Netherlands, Flanders). The notation is in docs/phrases.md.
# Every pack applies to every message: check that a new word is harmless in English and French.
groups:
  goodbye:
    phrases:
      - (doei|doeg|doeidoei|doeis|doedoei|doeii|doej|houdoe|ajuus|aju|toedels|toedeloe|de mazzel)
      - (salukes|saluutjes|dagdag|dag dag|ciaokes|byekes|joejoe|tjuus|latertjes|doeiiss)
      - ^(ok |oke |okay |nou |ja |)(mazzel|laterz|dada|yo later)$
      - ^(ok|oke|nou|joe|yo|thanks|bedankt) later$
      - ^(laters|laterzz)$
      - tot (ziens|kijk|horens|schrijfs|de volgende keer|een volgende keer|een andere keer)
      - (^|ok |oke |nou |dan |en |ja |misschien |alvast )tot (later|morgen|snel|gauw|straks|dan)$
      - (^|ok |oke |nou )tot (later|morgen|snel|de volgende)( dan| he| misschien| hoor|$)
      - (welterusten|weltrusten|welteruste|truste|trusten|slaapwel|slaapzacht|slaapze|slopwel)
      - (^|en |ok |oke |nou |alvast |jij ook )slaap (lekker|wel|zacht|ze)( straks| alvast| he| x|)$
      - (goedenacht|goeienacht|goede nacht|goeie nacht|goeienag)
      - (fijne|fijn|prettige|prettig) (avond|dag|nacht|middag|weekend|dienst|zondag)
      - (goede|goeie|goeien|goed) (avond|dag|weekend) (nog|verder)
      - nog een (goede|goeie|mooie) (avond|dag|nacht)
      - (groetjes|groeten$|grtjs|grtz|groetjess|het ga je goed|het ga u goed|werkze|werk ze$)
      - (hou je goed|hou u goed|zorg goed voor jezelf|het beste nog)
      - ^(jij ook|u ook|gij ook|insgelijks|van hetzelfde|jij ook hoor)$
      - ^(ok|oke|nou|allee|alle|goed) (dag|daag|salut|ciao)( dan| he| hoor|)$
      - ^(dag|daag) (hoor|he|dan)$
      - (werkse|tot in den draai|yo de ballen$|^ciao ciao|^het beste$|^het allerbeste$)
      - (jij|u|gij) ook (nog |)een (goed|goede|goeie) (weekend|avond|dag|nacht|dienst)
      - nog ne (goeien|goeie|fijne) (avond|dag|nacht)
      - succes (nog |verder |)met (je dienst|uw dienst|de andere chats|de volgende chat)
    unless:
      # Talk about a goodbye
      - (zei|zegt|zeggen|zeiden|zonder|geen|eens|nooit) (doei|welterusten|slaapwel|tot ziens)
      - (doei|welterusten|slaapwel|tot ziens) (te |kunnen |)(zeggen|gezegd|zei|zegt|wensen|gewenst)
      - (geen|zo'n|laatste|enkele|niet zo) (fijne|fijn|prettige|goede|goeie)
      - (had|was|hadden|nooit|niet) (een |echt een |best een |)(fijne|fijn|prettige|goede nacht)
      - (fijne|fijn|goede|goeie) (avond|dag|nacht|weekend) (gehad|geweest|meer|slaap)
      - (was|had|hadden|leek|werd) * een (fijne|fijn|prettige) (avond|dag|nacht|middag|weekend)
      - (zeg|zei|zegt|zeggen) * (doei|welterusten|slaapwel|tot ziens) tegen
      # A greeting at night
      - (goedenacht|goeienacht|goede nacht)(,|) (ik kan niet|ik zit|is er iemand|ik zou)
      # A farewell to life does not complete a chat
      - (doei|tot ziens) (wereld|leven|voor altijd|voorgoed)
    not_after:
      - (hij|ze|zij) (zei|zegt|appte|stuurde|schreef|riep)
      - (zei|appte|stuurde|schreef|riep) (hij|ze|zij)
      - (hij|ze|zij) (stuurt|appt|roept|antwoordt|doet van)
      - (ik zei|zei ik|zegt hij|zegt ze)
      - (baas|moeder|vader|mama|papa|ex|vriend|vriendin|dokter|huisarts) (zei|zegt|appte|stuurde)

  greeting_or_goodbye:
    phrases:
      - ^(dag|daag|saluut|joe|goedendag|goeiedag)$

  thanks:
    phrases:
      - (bedankt|bedank|bedant|bedakt|bedanktt|bedankd|bdankt|bednakt|bedanken)
      - (dankje|dankjewel|danku|dankuwel|dankjwel|dankewel|danke|dankie|djw|dnkje|dankjulliewel)
      - (dank|dnk) (je|u|jou|jullie|ju|voor|wel|daarvoor|hiervoor)
      - (veel|hartelijk|hartelijke|duizendmaal|heel veel|mijn|super) dank
      - ^(ok |oke |ja |)dank$
      - (merci|mercikes|merciekes|mersi|tnx|thnx|thanks)
      - (waardeer|apprecieer) (het|dit|dat|je|uw|jouw|ik)
      - (lief|aardig|tof|sympathiek) (van je|van u|van jou|dat je|dat u|dat ge)
      - (je bent|u bent|ge zijt) (echt |)(een topper|top|een schat|een engel|geweldig)
      - (ben|ik ben) (je|u|jou|jullie) (heel |erg |echt |zo |zeer |)dankbaar
      - dankbaar voor (je|jouw|uw|dit|het gesprek|de hulp)
      # Thanks in other words
      - (dit|gesprek|je|jij|u|het|dat) (heeft|hebt) (me |mij |)(echt |wel |goed |al |)geholpen
      - (dit|gesprek|je|jij|u) (heeft|hebt) (me |mij |)(heel erg|erg|enorm) geholpen
      - (dit|gesprek|je|jij|u) (heeft|hebt) (me |mij |)(veel|een beetje) geholpen
      - (je hebt|jij hebt|u heeft|u hebt|ge hebt|dit heeft|gesprek heeft) (me|mij) * geholpen
      - (heb|had) (hier|er) (echt |wel |heel |)(veel|wat|iets) aan gehad
      - (dit|het|dat) (lucht|luchtte) (echt |wel |enorm |)op
      - (heeft|deed) (me |mij |)(echt |wel |)(deugd|goed gedaan|opgelucht)
      - (fijn|lief|goed) dat (je|u|ge) * (luisterde|geluisterd|luisteren|er was)
      - (fijn|goed|prettig) om (even |er |)* (praten|gepraat|gesproken) te hebben
      - (was|vond het) (fijn|prettig) om * (praten|chatten|babbelen)
      - (^|was een |echt een )(fijn|goed) gesprek$
      - (dnakjewel|dankjewle|dankjeewl|dankjw|dankuwe|bedanky)
      - (ben|ik ben) (zo |heel |erg |echt |)dankbaar dat (je|u|ge|jullie|er iemand|ik hier)
      - (fijn|blij) dat ik * (bij je|bij jou|bij u|bij jullie|hier) (kwijt|terecht) (kon|mocht)
      - (fijn|goed|blij) dat jullie (er zijn|bestaan)
      - blij dat ik (je|jou|u) * (kreeg|sprak|gesproken|trof)
      - betekent (veel|zoveel|heel veel) (voor me |voor mij |)dat (je|u|ge)
      - stel (je|jouw|uw) * op prijs
      - (je was|u was|ge waart|je bent|u bent) (echt |)een (grote |enorme |)(steun|hulp)
      - (ge zijt|gij zijt) (echt |)(ne|nen) (schat|topper|engel|crack)
      - jullie doen (echt |)(goed|mooi|prachtig|geweldig|belangrijk) werk
      - (je hebt|u heeft|ge hebt) (mijn|m'n) (avond|nacht|dag) gered
      - (dit|gesprek) (lucht|luchtte) (zo|erg|best) op
    unless:
      # Blame, sarcasm and idiom
      - (bedankt|dank je|dankjewel|merci) voor (niks|niets)
      - (stank voor|geen|zonder|god zij|godzij|tegen wil en|met) dank
      - dank (je|u) de koekoek
      - (je wordt|je word|u wordt|ge zijt|wordt) bedankt
      - ^(nou|nou lekker|lekker dan|goh|tss) (bedankt|dank je|dankjewel|merci) (hoor|he|zeg)$
      - (bedankt|dankjewel|merci) (hoor|he|zeg)(,|) nu * (slechter|rotter|erger)
      - (bedankt|dankjewel|merci) (hoor|he|zeg)(,|) nu voel ik * (slechter|rotter|erger)
      - bedankt voor (de |)bewezen diensten
      - (hem|haar|hen|hun) * bedanken
      - (bedank|bedankt|bedanken) voor de eer
      # A refusal, or politeness in passing
      - (nee|neen|nope) (bedankt|dank je|dankje|dank u|danku|dankjewel|merci)$
      - (bedankt|dank je|dankje) voor het (vragen|wachten)
      # Talk about thanks
      - (nooit|geen|niet eens|zonder|krijg|kreeg) (een |even |)(bedankt|dankjewel|dank je|merci)
      - (nooit|ooit|ook|wel) eens (een |even |)(bedankt|dankjewel|dank je|merci)
      # No bare "een bedankt": repeated letters are ignored, so it would cancel "en bedankt".
      - (zei|zegt|niemand) (een |even |)(bedankt|dankjewel|dank je|merci)
      - (zegt|zei|zeggen|krijg|hoor) (ooit|nooit|eens) (bedankt|dankjewel|dank je|merci)
      - (bedankt|dankjewel|dank je wel|dank je|merci) (te |)(zeggen|gezegd|zegt|kan er niet)
      - (me|mij|hem|haar|hen|ervoor) (nooit |niet |niet eens |)(bedankt|bedanken)
      - waardeer (het|dit|dat) niet
      - (niet|nooit|niks|niets) (echt |veel |)geholpen
      - (heeft|hebt) (me|mij) (toen|vroeger|destijds|ooit) * geholpen
    not_after:
      - (hij|ze|zij) (zei|zegt|appte|stuurde|schreef)
      - alsof (ik|dat|het)

  leaving:
    phrases:
      # Having to go
      - (moet|moe|mot|mut) (nu |nu echt |echt |zo |even )(gaan|weg|door)$
      - (moet|moe|mot|mut) (helaas |er |weer |nu wel |)(gaan|weg|door)$
      - (moet|mot) (nu |nu echt |echt |zo |helaas |)(gaan|weg) (nu|sorry|sry|want|hoor|mijn|m'n|mn)
      - (moet|ga) (nu |echt |zo |helaas |maar |nu echt |)(ophangen|afsluiten|afronden)
      - (moet|ga) (nu |echt |zo |helaas |maar |nu echt |)(uitloggen|offline)
      - (moet|ga) (nu|zo|helaas|nu echt|maar|nu maar) (stoppen|vertrekken)( hoor| nu| want|$)
      - (ervandoor|er vandoor|er van door|er (nu|maar|weer|zo|maar eens|nu echt|dan) vandoor)
      - (ik|k) ga( nu| maar| dan maar| maar eens| weer| nu maar| hoor| dan| nu hoor| nu weg|)$
      - (dan ga ik|ga ik maar|ga ik nu|kga|dat ik (nu |maar |nu maar )ga)( maar| nu| weer| eens|)$
      - (ik ben|kben|k ben) (weg|ermee weg|weer weg|dan weg|nu weg|voort|door)( nu| hoor| he|)$
      - (ik|k) (ga|moet) (je|u) (nu |)laten
      - ik laat (je|u)( nu| maar| dan|)$
      - (ik|k) (ga|moet) (nu|nu echt|echt|maar eens) (hoor|he|sorry)$
      - (ik|k) moet (opendoen|open doen|opnemen|stoppen$|door$)
      - (^|ik |k )moet (nu |)(rennen|vliegen|racen|hollen)
      - moet (nu|zo) naar (training|de training|mijn afspraak|de dokter)
      - moet (nu|zo) naar (beneden|huis|de bus|de trein)
      - ga (maar |nu |)(weer |weer eens |eens )aan (de slag|het werk|mijn huiswerk)
      - (ik ga|kga) (stoppen|afronden|afsluiten)( nu| hoor| denk ik|)$
      - dat ik (maar eens|zo|er maar eens vandoor) ga$
      - voor (nu|vandaag) is (het|dit) (wel |)(genoeg|goed)
      - kruip (erin|er in|er maar in)
      - (sluit|rond) (nu |maar |even |hier |)af( hier| nu| hoor| voor|$)
      - (hou|houd) (je|u) niet (langer|verder) (op|bezig)
      - (leg|doe) (mijn|m'n|de) (telefoon|gsm|mobiel) (nu |even |maar |)weg
      - (telefoon|gsm|mobiel) (moet weg|inleveren|wegleggen)
      - ik (log|sluit|rond|hang) (nu |maar |even |het |dan |)(uit|af|op)$
      - (kmoet|kmot) (nu |echt |)(gaan|weg|door)( slapen| eten| werken| blokken| leren|)( nu|)$
      - (ga|moet|kga) (nu |maar |)(ervantussen|er vantussen|er tussenuit$)
      - (ik peer (m|hem)|ik taai af|^kzen (door|weg|voort)$|ik ga maar weer eens$)
      - (ik stop|stop ik) (hier$|met typen|nu met typen)
      - (sluit|rond) ik (hier|nu|maar|dan) af$
      - ik klik (dit|de chat|je) (nu |)weg
      - (sry|sorry) moet (rennen|vliegen|racen)
      # Bed
      - (ga|kga) (nu |maar |zo |nu maar |maar eens )(slapen|naar bed|pitten)
      - (ga|kga) (lekker |even |dan maar |)(slapen|naar bed|pitten)
      - (ga|kga) (nu |maar |zo |nu maar )(proberen|probere) (te |om te |wat te |)slapen
      - (ga|kga) (toch |even |)(proberen|probere) (te |om te |wat te |)slapen
      - (ga|kga) (nu |maar |zo |even |wat |)(rusten|liggen|maffen)
      - (ga|kga) (nu |maar |zo |even |wat |)(m'n bed in|mijn bed in|in mijn bed)
      - ga ik (nu|maar|nu maar|zo|lekker|maar eens) (slapen|naar bed|proberen te slapen|rusten)
      - dan ga ik (slapen|naar bed|proberen te slapen)( nu| denk ik|)$
      - dat ik (nu |maar |nu maar |zo |maar eens |)(ga slapen|naar bed ga|ga proberen te slapen)
      - moet (nu|nu echt|maar eens|zo) (gaan |)(slapen|naar bed)
      - (moet gaan slapen|moet naar bed)$
      - (kruip|duik) (nu |maar |zo |)(in |)(mijn|mijne|m'n|het|onder de) (bed|nest|wol|dekens)
      - (zal|ga) (maar |eens |maar eens |nu |ne keer )(gaan slapen|gaan$|gaan eten)
      - (en dan|daarna) (naar bed|slapen)$
      - (kan|kunnen) nu (wel |)slapen
      - (tijd om te (gaan|slapen|gaan slapen|eten)$|tijd voor bed|bedtijd$)
      - (ik|k) val (bijna|zowat|nu) in slaap
      - (ga|kga) nu (echt|toch|wel|lekker|gewoon) (slapen|naar bed|pitten)
      - (ga|kga) (nu |maar |)in (mijn|mijne|m'n) (bed|nest) kruipen$
      - zoek (nu |maar |)(mijn|m'n) (bed|nest) (maar |eens |)op
      - (kruip er (maar eens|nu|zo|lekker) in|tijd om te (pitten|maffen))
      # Meals, chores and appointments
      - (ga|moet|kga|gaan) (nu |zo |even |nu even )(gaan |)(eten|koken|douchen)( nu| hoor|)$
      - (ga|moet|kga|gaan) (ff |maar |)(gaan |)(eten|koken|douchen)( nu| hoor|)$
      - (ga|moet|kga) (nu|zo|even|nu even|ff|maar) (gaan |)(wandelen|sporten|werken|leren|studeren)
      - (ga|moet|kga) (nu|zo|nu weer|nu echt) (terug |)naar (de les|school|werk)
      - (ga|moet|kga) (nu|zo|nu weer|nu echt) (terug |)naar (mijn werk|college|het)
      - moet (weer|terug|nu weer) (aan het werk|naar de les|naar de klas)( nu|)$
      - moet (nu|zo) (de les|de klas|een vergadering|een meeting) in
      - (ga|moet) * (van school|van de opvang|van de creche) (halen|ophalen)
      - (we gaan|ga|moet) (nu |zo |even |ff |)(eten|douchen|aan tafel) (dus|en dan|sorry|want)
      - (docent|leraar|leerkracht|juf|baas) komt (binnen|eraan|er aan)
      - (ga|moet) (nu |zo |even )(de|mijn|m'n) (hond|kinderen|kids) (uitlaten|ophalen|halen)
      - (ga|moet) (nu even |)(de|mijn|m'n) (hond|kinderen|kids) (uitlaten|ophalen|halen)
      - (ga|kga) (nu|even|nu even|ff) (een |naar )(rondje|stukje|wandeling|douche|buiten|beneden)
      - (eten|avondeten) (is|staat) (klaar|op tafel)
      - (roept|roepen|geroepen) (me |mij |)(voor het|om te|voor) (eten|komen eten)
      - (les|college|dienst|shift|vergadering|training) (begint|gaat beginnen|gaat zo beginnen)
      - pauze is (bijna |zo |)(voorbij|om|over|gedaan|afgelopen)
      - (mijn|m'n|de) (bus|trein|tram|taxi) (is er$|komt eraan|komt er aan|is daar)
      - (ben bij mijn halte|moet uitstappen|moet zo uitstappen|de bel gaat|de bel ging net)
      - (dit|hier) is (mijn|m'n) halte
      - (pauze zit erop|schermtijd is (op|om|voorbij))
      - (roept|roepen) dat het eten klaar is
      - (ga|kga) nu (iets|wat|even wat|eerst) (eten|koken)
      - (ga|moet) nu aan (het eten|tafel|mijn huiswerk)
      - (ik spring|spring nu) (nu |even |)(onder|in) de douche
      - moet (weer|terug) aan het werk (helaas|sorry|hoor)
      - (moet gaan|moet nu) rijden( nu|)$
      - (ga|moet) * van (school|de opvang|de creche) gaan (halen|ophalen)
      # Going to do the agreed thing
      - (ga|kga|ga ik) nu (de|mijn|m'n) (huisarts|dokter|wachtpost|zus|moeder|vriendin) bellen
      - ik (vertrek|loop|fiets) nu naar (beneden|de huisarts|mijn (zus|ouders|vriendin|moeder))
      # Interruptions
      - (staat|is) iemand (voor|aan) de deur
      - (wordt aangebeld|word aangebeld|wordt gebeld$|ik word geroepen)
      - (moeder|vader|mama|papa|ma|pa) roept( me| mij|)$
      - (baby|kleine|zoontje|dochtertje) (wordt|is) (net |)wakker$
      - (batterij|accu|telefoon|gsm|mobiel|tel) (is |)(bijna |zo |zo goed als )(leeg|plat|op$|dood)
      - (batterij|accu|gsm) (is |)(leeg|plat)
      - (telefoon|gsm|mobiel|laptop|batterij) (valt|gaat) (zo |bijna |zo meteen |)(uit|uitvallen)
      - (1|2|3|4|5) (procent |)(batterij|accu)
      - nog (maar |)(1|2|3|4|5) procent
      # Nothing more to say
      - (dat|dit) (was|is) (het|'t|alles|genoeg) (wel |)voor (nu|vandaag|vanavond)
      - (dat|dit) was (het|'t|alles)( wel| eigenlijk| zo'n beetje)( denk ik| hoor|)$
      - (dat|dit) was (het|'t|alles)( wel zo'n beetje|)( denk ik| hoor|)$
      - (dat ik (nu |wel |)genoeg weet|kan (weer|wel weer) (even |)(vooruit|verder))
      - (wil|mag ik|kan ik) (nu |graag |wel |nu graag |liever )stoppen( nu| hier|)$
      - mag ik (stoppen|gaan)$
      - (stop|stoppen|punt achter|punt achter zetten) * voor (vandaag|vanavond|nu)
      - (dat|dit) (was|is) (alles |precies |)wat ik (nodig had|wilde weten|wou weten|kwijt wilde)
      - (meer|verder) (hoef|had|heb) ik (niet|niks|niets) (nodig|te weten|meer)
      - (ik weet (nu |wel |)genoeg|ik kan (weer|wel weer|hiermee|hier wel mee) verder)
      - (ik red|red) (me|het) (nu |verder |zo )wel
      - (is|het is|'t is) (wel |)(goed|genoeg) (zo|voor nu|voor vandaag)$
      - voel me (nu|nu al|nu wel) (wat |een stuk |veel |iets |)(beter|rustiger)
      - voel me (al |wel |)(wat |een stuk |veel |iets |)(beter|rustiger) nu$
      - (laat|laten|hou) (het|'t|we het|ik het) (maar |dan |nu |)(hierbij|hier bij|daarbij)
      - (houd|houden) (het|'t|we het|ik het) (maar |dan |nu |)(hierbij|hier bij|daarbij)
      - (hierbij|hier bij|daarbij) (laten|houden)$
      - (we kunnen|kunnen we|laten we|zullen we|we mogen) (nu |wel |hier |maar |)(stoppen|afronden)
      - (gesprek|chat) (nu |maar |hier |wel |)(stoppen|afsluiten|beëindigen|afronden|sluiten)
      - (stop|sluit|beëindig|verlaat) (nu |)(met |)(de|dit|het|deze) (chat|gesprek)
      - (stop|stoppen) (nu |)(met chatten|voor vandaag|voor nu|voor vanavond)
      - (wil|hoef|kan) (nu |)niet (meer|verder|langer) (praten|chatten|typen)$
      - (kom|chat|praat|schrijf) (later|morgen|een andere keer) (wel |nog |)(terug|verder|weer)
      - (praat|chat) liever (morgen|later|een andere keer) verder
      - kunnen we (morgen|een andere keer) verder
      - ^(wel |)genoeg (gepraat |)voor (nu|vandaag|vanavond)
      - (wil|zou|ga) het (hier|daar) (graag|maar|nu|liever|even) bij (laten|houden|willen laten)
      - (laat|hou) (ik |)het voor (nu|vandaag|vanavond) (zo|hierbij)
      - (laten we|mogen we|we mogen|we kunnen) (maar |wel |nu |)(afsluiten|afronden)$
      - (stoppen|kappen) met (dit gesprek|deze chat|de chat)
      - (kap ermee|uitgepraat|brei er een eind aan) voor (nu|vandaag|vanavond)
      - geen zin meer om te (chatten|typen)
    unless:
      # Negated, or about someone else
      - (hij|zij|ze|je|jij|het|dat|die|alles|iedereen|pijn) (moet|gaat)
      - (waar|hoe|waarom|wanneer|of|als|voordat|voor|zodra) (ik |)(moet|ga|heen moet)
      - (niet|nooit) (naar bed|slapen|stoppen|ervandoor|hierbij|daarbij)
      - (ging|gingen|is|was|gaat|zijn) * (ervandoor|vandoor)
      - (ging|gingen|is|was|gaat|zijn) (ervandoor|er vandoor)
      - (ervandoor|vandoor) (gegaan|ging|met|is)
      - (mijn|sociale|mentale|emotionele|innerlijke) (eigen|sociale|mentale) (batterij|accu)
      - (sociale|mentale|emotionele|innerlijke) (batterij|accu)
      # Sleep that does not come, and sleep that means death
      - (slapen|bed) (en nooit|en niet meer|voor altijd|voorgoed|met|bij|zonder|op straat)
      - (slapen|bed) en (hoop|hopen|hopelijk)
      - (slapen|bed) en (lig|dan lig|pieker|kan|huil)
      - (slapen|bed)(,|) maar (ik |het |dat |)(kan|lukt|lig)
      # A battery that was flat, or is charging
      - (batterij|accu|gsm) (leeg|plat) was
      - (leeg|plat) maar * (lader|oplader|opladen|stopcontact)
      - (leeg|plat) maar * aan de (lader|oplader)
      # Back in a minute
      - (aangebeld|de deur|roept|geroepen|gebeld)(,|) (ben er zo|ben zo|zo terug|momentje|brb)
      - wacht( even| ff|)(,|) er (wordt|word|staat|is)
    not_after:
      - (hij|ze|zij|moeder|vader|baas) (zei|zegt|zeggen|vindt)
      - (elke dag|iedere dag|elke avond|elke nacht|elke ochtend|elke keer|telkens|soms|meestal)
      - (ik zei|zei ik|heb gezegd|van mijn ouders)
      - (vorige keer|vorige week|gisteren|vroeger|altijd als|steeds als|zodra|zei bedankt)
    not_before:
      - (elke|iedere|voorgoed|voor altijd|volgende week|volgende maand)

  closing:
    phrases:
      # Proposing to stop
      - (gesprek|chat|gesprekje) * (afronden|afsluiten|beëindigen|stoppen|sluiten|eindigen)
      - (gesprek|chat) * (af te ronden|af te sluiten|te beëindigen|afrond|afsluit|beëindig)
      - (rond|ronden|sluit|sluiten) * (gesprek|chat) * af
      - (sluit|beëindig|beëindigen|stop) (ik |we |)(nu |dan |)(het|de|dit|deze|ons) (gesprek|chat)
      - (afronden|af te ronden|af gaan ronden|afronding|ronden we * af|we ronden * af)
      - (we|ik) * (afsluiten|af te sluiten)( voor| nu| dan|$)
      - (om|tijd om) (hier |nu |zo |)af te sluiten
      - (sluiten we|we sluiten|ik sluit|sluit ik) * af$
      - (zullen we|kunnen we|we kunnen|laten we|als we|dat we|we gaan|we moeten) * stoppen( voor|$)
      - (stoppen|te stoppen|stoppen we) (hier |)voor (nu|vandaag|vanavond|vannacht)
      - (hier te stoppen|stoppen we hier|hier stoppen)
      - (moment|tijd) (is |)om (te|hier te|nu te) (stoppen|eindigen)
      - (we|hier) (hier |nu |zo |)(eindigen|te eindigen)
      - (we|ik) * (voor nu|voor vandaag|voor vanavond|hier) een punt achter
      - (laten|zullen|zetten) we er * punt achter
      - (tijd|gesprek) zit er * op
      - (laat|laten) (het|dit|alles) (even |maar |rustig |)bezinken
      - (hierbij|hier bij|daarbij) (te |)(laten|houden)
      - (laten|houden|laat) (we|ik) (het|'t) * (hierbij|daarbij)
      - (einde|eind) van (ons|het|dit|de|onze|deze) (gesprek|chat|tijd)
      - (tijd|gesprek) (zit er|is) (bijna |zo |)(op|om|voorbij)
      - (nog|hebben nog) (een paar|enkele|vijf|5|tien|10) minuten$
      - (voordat|voor) (we|je) (stoppen|afsluiten|eindigen|ophangen|afscheid nemen|gaat$)
      - (we|ik) * afscheid (van je |van u |)(nemen|te nemen)
      - (laat|ga) (ik |)(je|u) (nu |dan |maar |lekker |)(gaan|laten|slapen|rusten)
      - (mijn dienst|de chat|de lijn|mijn shift) (sluit|eindigt|stopt)
      - (mijn dienst|de chat|de lijn|mijn shift) (zit erop|gaat sluiten|gaat dicht)
      - nog iets * (voordat we|voor we|voor je doen|voor je betekenen|voor u doen)
      - stel voor * (te stoppen|we stoppen)( zodat| want| en|$)
      - (rond ik * af$|ik rond (nu |hier |dan |)af|ter afsluiting|om mee te eindigen)
      - (breien we|brei ik) er * (eind|einde) aan
      - (laten|zullen) we er * aan breien
      - (neem ik|nemen we) * afscheid$
      - om (nu|hier) afscheid te nemen
      - (zeg ik|ik zeg) (je|u) * gedag
      - (gesprek|chat) wordt * (beëindigd|gesloten|afgesloten)
      - (voor nu|voor vandaag|vandaag|voor vanavond) (hierop|hierbij|bij) (te |)(houden|laten)
      - voor (vandaag|nu|vanavond) alles besproken
      - is (het|dit) (zo |)genoeg voor (nu|vandaag|vanavond)
      - (mag|kunt|kan) (het venster|de chat) * sluiten
      - (ik log * uit$|ik log uit$|hou (je|u) niet langer op)
      # Sending the seeker off
      - (doei|tot ziens|welterusten|slaapwel|slaap lekker|slaap zacht|slaap wel$|houdoe|groetjes)
      - (fijne|prettige|rustige|goede) (avond|nacht|dag) (nog|verder|toe|gewenst)
      - (^|^en |nog een |alvast een )(fijne|prettige|rustige) (avond|nacht|dag|middag)
      - wens (ik |)(je|u|jou) (nog |heel |)(een|veel|alle|sterkte|het beste|succes|rust|alvast)
      - (^|en |veel |heel veel )(sterkte|succes)( nog| ermee| verder| morgen| met| en|$)
      - (zorg goed voor|pas goed op|let goed op) (jezelf|uzelf)
      - (draag zorg voor|draag goed zorg voor) (jezelf|uzelf)
      - (het ga je goed|het ga u goed|hou je goed|hou je taai|verzorg je goed|^het beste$)
      - (^|en |dan )(ga|probeer) (nu |maar |lekker )(slapen|te slapen|rusten)
      - (^|en |dan )(ga|probeer) (nu maar |nu lekker |wat )(slapen|te slapen|rusten)
      - (^|en )rust (goed|lekker|maar) uit
      - (bedankt|dank je|dank je wel|dankjewel|dank) voor (het|dit|ons) (fijne |open |)gesprek
      - (fijn|goed) (je|u) gesproken te hebben
      - laat (ik |)(je|u) * uitrusten
      - (week|weekend|nachtrust|allerbeste|beste|sterkte) (gewenst|toegewenst)
      - (^|^en )(het beste ermee|het allerbeste|alle goeds|goed weekend|fijn weekend)$
      - ^tot (later|een volgende keer|de volgende keer|een andere keer)$
      - ^ga maar (lekker|gauw|snel) (slapen|rusten|naar bed)
      # Inviting them back
      - (altijd|gerust) (weer |opnieuw |nog eens |)(terugkomen|terug komen|terug$)
      - (altijd (weer|opnieuw) welkom|welkom om (terug|opnieuw|weer|nog eens))
      - (een andere keer|een ander moment|een andere dag) * (chatten|terugkomen|praten|contact)
      - (een andere keer|een andere dag) (terug|terugkomen|opnieuw|verder)
      - (altijd|gerust) (weer|opnieuw|nog eens|terug) (contact|chatten|met ons|bij ons|een chat)
      - kom (gerust|vooral) (terug|nog eens|weer)
    unless:
      - (niet|nog niet|niet meteen) (te |)(stoppen|afronden|afsluiten|af te ronden|af te sluiten)
      - (opleiding|studie|school|stage|scriptie|therapie|behandeling) (te |)(afronden|af te ronden)
      - (gedachten|pijn|dit|het) (laten |te |)stoppen$
      - (sluit|beëindig|stop|rond) (het|de|dit|deze|ons) (gesprek|chat) (nog |echt |zeker |)niet
      # Another conversation
      - (gesprek|chat) met (hem|haar|hen|je moeder|je vader|je ouders|je baas|je ex)
      # Reported speech
      - (slaap lekker|zorg goed voor jezelf) (zei|zegt|zeggen)
    not_after:
      - (hoeven niet|hoeft niet|geen haast)
      - (op elk moment|op ieder moment)

  inactivity_notice:
    phrases:
      - (niets|niks|niet) (meer |)van (je|u|jou) (gehoord|hoor|horen|vernomen|gelezen|ontvangen)
      - (hoor|lees|horen|hoorde) * (niets|niks) (meer|van)
      - (hoor|lees) (niets|niks|je niet) meer
      - (niets|niks) (meer |)(gehoord|hoor|ontvangen|geschreven|gestuurd|getypt)
      - geen (reactie|antwoord|bericht|berichten|respons|activiteit|teken)
      - (zonder|uitblijven van) (een |)(reactie|antwoord|bericht)
      - (niet|niet meer) (hebt |heeft |)(gereageerd|geantwoord|reageert|antwoordt|antwoord$)
      - (reageert|antwoordt|antwoord|reageer) * (niet meer|niet$)
      - (reageert|antwoordt) niet
      - (inactiviteit|inactief|niet meer actief|niet actief)
      - (ben je|bent u|ben jij|zijt ge|zijde) (er|daar) nog
      - (je|u) er nog (bent|is)
      - (ben je|bent u) nog (daar|online|aanwezig|in de chat)
      - (er|daar) niet meer (bent|te zijn)
      - (je bent|u bent) er niet meer
      - niet meer (online|aanwezig|in de chat|achter)
      - (al|blijft|is|bent) (even|een tijdje|een tijd|een poosje|een hele tijd|al even) stil
      - (het blijft|blijft het) stil
      - stil (geworden|gevallen|aan jouw kant|aan de andere kant|aan je kant)
      - (minuten|een tijdje|een poos|een poosje) stil
      - geen (berichtje|berichtjes|reacties|nieuwe berichten|nieuw bericht)
      - niet meer (typt|schrijft|te reageren|te antwoorden)
      - (gestopt bent|bent gestopt) met (typen|schrijven|reageren|antwoorden)
      - (je|u) (weg bent|bent weggegaan|weggevallen|bent weggevallen|in slaap bent gevallen)
      - (chat|gesprek) (hebt |heeft |)verlaten
      - verbinding * (verbroken|weggevallen|kwijt)
      - sinds (je|uw|jouw) laatste bericht
      - automatisch (gesloten|afgesloten|beëindigd|sluiten|afsluiten)
      - (sluit|eindigt) * automatisch
      - (zit je|zit u) nog in de chat
      - (ben ik (je|u) kwijt$|^nog (aanwezig|daar)$|ben je nog in de buurt$|(je|u) nog meeleest)
      - (je|u) niet meer (hoor|lees|zie typen)$
      - zie (je|u) niet meer typen
      - komen mijn berichten nog (aan|door|binnen)
      - (je|uw) laatste bericht (is|was) * geleden
      - (je|uw) laatste bericht (is|was) van
      - (lang|al lang|een tijd) stil gebleven
      - (contact lijkt|lijn lijkt) (verbroken|weggevallen)
      - dat (je|u) weg moest$
    unless:
      # Someone else's silence
      - (hij|ze|zij|niemand|vriend|vriendin|moeder|vader|ex) (reageert|antwoordt)
      - (reageert|antwoordt) (hij|ze|zij)
      - (niets|niks|reactie|antwoord|bericht) (meer |)van (hem|haar|hen)
      # "er" that belongs to a preposition
      - (er|daar) nog (steeds |erg |)(boos|bang|verdrietig|kwaad|mee|over|niet|klaar)
      - (er|daar) nog (weleens|wel eens|vaak|ooit|geweest)
