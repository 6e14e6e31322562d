# Model-written seed words for the topics, as whole words. The symptoms follow what the K10 and the
# PHQ-9 ask about; the factors follow the paper's seven.
symptoms: >-
  depressed depression sad sadness hopeless worthless miserable empty numb crying grief anxious anxiety
  nervous restless panic stress stressed overwhelmed worry worried afraid fear scared terrified pain
  suffering hurt trauma guilt guilty shame ashamed lonely loneliness isolated shy embarrassed insecure
  tired exhausted bored unmotivated insomnia sleep nightmares appetite concentrate suicide suicidal
  die death overdose cutting angry anger rage furious irritable frustrated hate resentment jealous
  抑郁 抑郁症 难过 悲伤 绝望 低落 空虚 麻木 哭 焦虑 紧张 不安 恐慌 压力 崩溃 担心 害怕 恐惧 痛苦 难受 创伤 内疚 自责
  羞耻 孤独 寂寞 害羞 自卑 社恐 疲惫 累 无聊 失眠 噩梦 食欲 注意力 自杀 轻生 想死 自残 生气 愤怒 烦躁 暴躁 恨 嫉妒
factors: >-
  love boyfriend girlfriend dating breakup romantic partner sex intimacy marriage married husband wife
  spouse divorce affair cheating wedding therapy therapist counseling counselor psychologist
  psychiatrist treatment medication doctor work job career boss money school college exams teacher
  friend friends friendship classmates colleagues social communication conflict bullying personality
  character confidence esteem introvert identity habits family parents mother father mom dad child
  children son daughter sister brother childhood
  恋爱 爱情 男朋友 女朋友 分手 失恋 伴侣 婚姻 结婚 老公 老婆 离婚 出轨 夫妻 咨询 心理咨询 咨询师 治疗 医生 药物 工作 职场
  老板 辞职 钱 学校 大学 考试 老师 朋友 友谊 同学 同事 人际关系 社交 沟通 冲突 欺负 性格 人格 自信 自尊 内向 习惯 家庭
  父母 妈妈 爸爸 孩子 儿子 女儿 童年 家人
