version: "3.1"

intents:
  - greet
  - goodbye
  - ask_for_person
  # Wakeful triggers these two. They need no examples.
  - imminent_risk
  - media_received

slots:
  # Set this to the helpline's own case id, and Wakeful echoes it in CRM events.
  external_ref:
    type: text
    influence_conversation: false
    mappings:
      - type: custom

responses:
  utter_greet:
    - text: This is an automatic reply. A counselor will join you. What is on your mind?
      buttons:
        - title: Talk to a person
          payload: /ask_for_person
  utter_received:
    - text: We have your message, and a counselor will read it.
  utter_goodbye:
    - text: You can write to us again at any time.
  utter_fetching_person:
    - text: We have asked a counselor to join you. You can keep writing while you wait.
      custom:
        hand_off: true
  # Wording that a helpline must review, and give its own emergency number.
  utter_holding:
    - text: >-
        This is an automatic reply. What you wrote matters, and we have asked a counselor to join
        you now. Please stay with us. If you are in danger or have already hurt yourself, call your
        emergency number.
  utter_media_received:
    - text: This automatic helper cannot see pictures or hear sound. Can you tell us in writing?

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
