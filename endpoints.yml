# Rasa's endpoints, with Wakeful's tracker store. See docs/rasa.md.
tracker_store:
  type: wakeful_rasa.tracker_store.WakefulTrackerStore

  # The store that keeps the trackers, followed by its own keys as Rasa documents them:
  # sql, redis, mongod, dynamo, memory, or the dotted path of a class.
  wraps: sql
  dialect: sqlite
  db: rasa.db

  # Set WAKEFUL_API_TOKEN in Rasa's environment. WAKEFUL_URL and WAKEFUL_SPOOL override these.
  wakeful:
    url: http://127.0.0.1:8000
    spool: wakeful-spool

# Or leave your tracker store as it is, and use this in its place:
# event_broker:
#   type: wakeful_rasa.broker.WakefulEventBroker
#   wakeful:
#     url: http://127.0.0.1:8000
#     spool: wakeful-spool
