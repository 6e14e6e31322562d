version: "3.1"

rules:
  - rule: Greet
    steps:
      - intent: greet
      - action: utter_greet
  - rule: Answer a goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye
  - rule: Acknowledge anything else
    steps:
      - intent: nlu_fallback
      - action: utter_received
  - rule: Fetch a person on request
    steps:
      - intent: ask_for_person
      - action: utter_fetching_person
  - rule: Stay with a seeker at imminent risk until a counselor comes
    steps:
      - intent: imminent_risk
      - action: utter_holding
  - rule: Answer a picture or a voice note
    steps:
      - intent: media_received
      - action: utter_media_received
