# Safeguarding concerns in Mandarin and Cantonese. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
groups:
  safeguarding:
    not_after: [梦见, 梦到, 如果, 假如, 不是说]
concerns:
  danger_abuse:
    phrases:
      - 我(曾经|小时候|小时候曾|)(被|俾|畀)*(强奸|强暴|性侵|猥亵|家暴)(了|过|咗|$)
      - (强奸|强暴|性侵|猥亵)(了|过|咗)我($|好|很|两|几)
      - (爸|爸爸|妈|妈妈|继父|继母|老公|男朋友|老豆)(经常|天天|总是|一直|成日|日日)(家暴|虐待|毒打)我
  danger_grooming:
    phrases:
      - (威胁|要挟)*(公开|发|散播|传|放)(我的|我嘅|我啲|我)(裸照|私密照)
      - (老师|教练|网友)*(逼|叫|让)我(发|拍|传|影)裸照
  danger_neglect:
    phrases:
      - (爸妈|父母|爸爸|妈妈|继母|继父)(经常|总是|一直|好几天)不给我(饭吃|吃饭)
      - (阿爸|阿妈|老豆|屋企人)(成日|几日)(都|)唔(俾|畀)饭我食
  danger_runaway:
    phrases:
      - 我(已经|刚刚|刚|今天|今晚)(离家出走了|离家出走咗|离咗家出走)
  danger_forced_marriage:
    phrases:
      - (爸妈|父母|家里|家人|屋企人|阿爸|阿妈)(要|在|)(逼|强迫)我(嫁给|嫁俾|嫁畀)
