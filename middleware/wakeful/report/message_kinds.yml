# Kinds of counselor message, each with model-written examples. The encoder is multilingual, so the
# examples serve every language. A message has the kind of its nearest examples.
Greeting:
  - Hello, welcome.
  - Hi there, how are you today?
  - Good evening, I am one of the counselors here.
  - Hi, how can I help you?
  - Thank you for contacting us. Nice to meet you.
  - Hello. What would you like to talk about today?
Asking to hear more:
  - Can you tell me more about that?
  - What happened?
  - How long has this been going on?
  - How did that make you feel?
  - Have you talked to anyone about it?
  - Why do you think they did that?
  - What kind of work do you do?
  - Do you have family or friends nearby?
  - What would you like to be different?
  - What have you tried so far?
Asking about safety:
  - Are you having thoughts of suicide?
  - Do you have a plan to end your life?
  - Have you hurt yourself?
  - Are you safe right now?
  - Could you put the pills somewhere out of reach?
  - Let's make a plan to keep you safe tonight.
Reflecting back:
  - It sounds like you are feeling overwhelmed.
  - So you are worried about what will happen next.
  - If I understand you, you feel that nobody listens to you.
  - You want things to change, but you do not know how.
  - I hear that you are angry and hurt by what they did.
  - So it began after you changed jobs, is that right?
  - You have been carrying this alone for a long time.
Sympathy:
  - I am so sorry to hear that.
  - That must be really hard.
  - That sounds very painful.
  - I understand how you feel.
  - It is completely natural to feel that way.
  - Oh no, that is awful.
  - I can see why that is so stressful.
Praise and reassurance:
  - It took courage to reach out.
  - You are doing your best, and that matters.
  - That is a great idea.
  - You are not alone, and it is not your fault.
  - I am sure that things will get better.
  - You sound like a strong and caring person.
  - I believe that you can do it.
Advice and suggestions:
  - Maybe you could try talking to them about it.
  - I would suggest going for a walk or doing some exercise.
  - You should take some time for yourself.
  - How about writing down how you feel?
  - It might help to make a list and take one step at a time.
  - Try to focus on what you can control.
  - Perhaps you could look for another job in the meantime.
Pointing to other help:
  - Please see your doctor about this.
  - A therapist or counselor could help you with that.
  - Here is a link to a website with more information.
  - You can call this number, day or night.
  - There are support groups and local services for this.
  - You may be able to apply for benefits or assistance.
Sharing own experience:
  - I have been through the same thing myself.
  - That happened to me last year.
  - When I feel like that, I listen to music.
  - I also struggled with this, and it took me a while.
  - A friend of mine was in a similar situation.
  - I have children too.
Brief acknowledgement:
  - I see.
  - Okay.
  - Yes, that's right.
  - Mm-hm.
  - Oh, really.
  - Thank you for telling me.
Waiting and checking in:
  - Are you still there?
  - One moment, please.
  - Sorry to keep you waiting.
  - Take your time.
  - I have not heard from you for a while.
Closing:
  - Take care, goodbye.
  - Is there anything else I can help you with?
  - We are nearly out of time, so let's finish here.
  - You are welcome. I am glad that I could help.
  - Good luck, and have a good day.
  - Please come back any time you want to talk.
