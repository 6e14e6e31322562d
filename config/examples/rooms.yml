# Tells a chat room of an alert that nobody has acknowledged. See docs/destinations.md.
public_url: https://wakeful.example.org

crm:
  destinations:
    supervisors:
      kind: slack
      url: ${SLACK_WEBHOOK_URL}
    on-call:
      kind: teams
      url: ${TEAMS_WEBHOOK_URL}
      events: [alert.escalated, follow_up.needed]
