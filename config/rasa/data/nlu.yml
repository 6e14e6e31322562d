version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hello
      - good evening
  - intent: goodbye
    examples: |
      - bye
      - bye bye
  - intent: ask_for_person
    examples: |
      - talk to a person
      - real person
