# Listens to Twilio Conversations (Flex, Aselo). See docs/listeners.md.
public_url: https://wakeful.example.org

listeners:
  twilio:
    account_sid: AC00000000000000000000000000000000
    auth_token: ${TWILIO_AUTH_TOKEN}
    # Counselors' identities. Anyone else is scored as a seeker.
    staff: ["*@example.org"]
    # Besides `system` and `Bot`. List the helpline's own numbers if a flow writes under them.
    bots: ["+15550100002"]
