# Wakeful's settings, at their defaults: wakeful serve --config config/wakeful.yml
# The environment overrides this file. Keep the secrets there; `wakeful secrets` makes them:
#   WAKEFUL_API_TOKEN   the bearer token for /v1 (required)
#   WAKEFUL_CRM_SECRET  signs the CRM's events (required with a CRM address)

# WAKEFUL_DATABASE_URL. Or postgresql://user:password@host/database
database_url: sqlite:///wakeful.db

# WAKEFUL_IDLE_SECONDS. A session closes this long after we received its last turn.
idle_seconds: 900

# Past this, the token gets 429.
requests_per_second: 2000

# A directory from `wakeful train`, and one of phrase packs. Both are relative to this file.
models:
phrases:

# WAKEFUL_PUBLIC_URL. Where others reach this service: for console links, sign-in and listeners.
public_url:

crm:
  # WAKEFUL_CRM_URL. With no destination at all, events wait in the database for it.
  url:
  timeout_seconds: 15
  # The quoted words behind an alert or a departure.
  include_text: false
  # The conversation id and message ids, which may be or contain a phone number.
  include_conversation_id: false
  # Salesforce, CiviCRM, Chatwoot, Slack, Teams and more webhooks: see docs/destinations.md.
  destinations: {}

# Desks that send Wakeful their messages: see docs/listeners.md and examples/.
listeners:
  chatwoot:
  twilio:

console:
  # live, or shadow: counselors and the CRM then hear only of imminent risk and follow-ups.
  mode: live
  # The share of sessions, from 0 to 1, whose suggested tags are hidden from each reviewer.
  blind_share: 0
  # An alert that nobody has acknowledged goes to supervisors after this.
  escalate_seconds: 120
  # An at-risk seeker alerts after waiting, or being silent, this long. At most half of idle_seconds.
  waiting_seconds: 180
  silent_seconds: 300
  # A follow-up is overdue after this, or after the second for an imminent session.
  follow_up_seconds: 86400
  imminent_follow_up_seconds: 3600
  # Desks that may show the tag panel in a frame, such as [https://desk.example.org].
  embed_in: []
  # Offered in the reply box for Rasa's channels, such as [{title: Check in, text: I am still here.}].
  saved_replies: []

# Sign-in through your organisation's OpenID Connect provider: see docs/access.md.
oidc:

# What staff can add to a session's risk record. A returning seeker's last safety_plan is highlighted.
record_kinds:
  note: Note
  safety_plan: Safety plan
  consultation: Supervisor consultation
  emergency_call: Emergency call
  child_protection_referral: Child-protection referral

privacy:
  # A session's text, vectors and conversation id are deleted this long after it closes.
  retention_days: 90
  # Keep a scrubbed copy after that, for `wakeful train`.
  keep_for_training: false

risk:
  # Lower finds more disclosures and raises more false alerts. At most 0.95.
  threshold: 0.6

tags:
  # tuned: the bundle's own. paper: 0.4, 0.3 and 0.2, as in the issue-tagging paper.
  preset: tuned
  # Single tags, such as {grief: 0.25}.
  thresholds: {}
  # Your names for the tags, such as {grief: Bereavement}. Tags that share a name are merged.
  names: {}

departure:
  # A counselor's proposal to end counts if it came within this of the seeker's last message.
  response_seconds: 180
  # Where no phrase matches, a small model may recognise the ending. false is the paper's method.
  use_model: true

# The service report: see docs/report.md.
report:
  title: Service report
  logo:
  # In page order, such as [people, outcomes, tags]. Empty selects all that apply.
  sections: []
  # Columns to break the figures down by.
  by: []
  starter_plots: false

# How transcript files are read: see docs/transcripts.md.
transcripts:
  # Names that Wakeful does not recognise, such as {text: What was said} and {Buddy: counselor}.
  columns: {}
  label_columns: {}
  roles: {}
  # Your words for a label's values, such as {risk: {high: imminent}}.
  values: {}
  # day_first, month_first or year_first. Needed only where the file leaves it open.
  date_order:
  # For times without an offset, such as Europe/Amsterdam. Empty is UTC.
  # The report counts days and shifts in it too.
  time_zone:
  # Of CSV files.
  encoding: utf-8
  # Of a workbook. Empty reads every visible sheet that holds messages.
  sheet:
  # In a Rasa tracker, the metadata key that marks a bot event as a counselor turn.
  counselor_mark: counselor
