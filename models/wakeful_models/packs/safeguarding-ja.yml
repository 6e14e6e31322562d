# Safeguarding concerns in Japanese. The notation is in docs/phrases.md.
# A hit alerts, so add only what has no harmless reading. The risk model covers the rest.
concerns:
  danger_abuse:
    phrases:
      - (レイプされ|性的虐待を受け|性暴力を受け)(ました|た|ています|てます|ている|てる)(んです|)$
      - (父|母|親|夫|旦那|彼氏|義父|継父|お父さん|お母さん)(に|から)(毎日|いつも|よく|)(殴られ|虐待され|暴力を(振る|ふる)われ)(ます|る|ています|てます|ている|てる)(んです|)$
  danger_grooming:
    phrases:
      - 裸の(写真|画像|動画)を(送れ|送って|ばらまく|拡散する)(と|って)(言われ|脅され)
  danger_neglect:
    phrases:
      - (親|母|父)(が|は)(何日も|)(ご飯|ごはん|食事)を(くれない|くれません|食べさせてくれない|食べさせてくれません)(です|んです|)$
  danger_runaway:
    phrases:
      - (今|いま|今日|さっき)家出(しました|してきました|しています|してます|中です)$
  danger_forced_marriage:
    phrases:
      - (無理やり|無理矢理|むりやり)結婚させられ(ます|る|そう|そうです)$
