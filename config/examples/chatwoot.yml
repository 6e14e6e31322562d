# Listens to Chatwoot, and writes private notes back. See docs/listeners.md and docs/destinations.md.
public_url: https://wakeful.example.org

listeners:
  chatwoot:
    url: https://chatwoot.example.org
    account_id: 1
    api_token: ${CHATWOOT_API_TOKEN}
    secret: ${CHATWOOT_WEBHOOK_SECRET}
    # Leave it out to watch every inbox.
    inboxes: [1, 2]

crm:
  destinations:
    notes:
      kind: chatwoot
      url: https://chatwoot.example.org
      account_id: 1
      api_token: ${CHATWOOT_API_TOKEN}
      events: [risk.raised, safeguarding.raised, follow_up.needed, session.closed, tags.confirmed]
      # `wakeful check` leaves its test note in this conversation.
      test_conversation: 1
      # Both are optional, and neither is used on website or API inboxes.
      urgent_from: imminent
      labels:
        imminent: risk-imminent
        elevated: risk-elevated
        suicide: suicide
        self_harm: self-harm
