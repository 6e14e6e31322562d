# The service's settings for `make chat`. A helpline writes its own saved replies.
console:
  saved_replies:
    - title: Introduction
      text: Hello, I am a counselor, and I have read what you wrote. I am here to listen.
    - title: Ask about suicide
      text: Are you thinking about suicide?
    - title: Check in
      text: I am still here. Take your time.
