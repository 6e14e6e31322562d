"""The tables. Times are seconds since 1970, UTC. A change here needs a migration."""

from wakeful.store.tables import access, desks, history, outbox, rasa, sessions, staff
from wakeful.store.tables.base import metadata

# `metadata` knows a table only once its module has been imported.
__all__ = ["access", "desks", "history", "metadata", "outbox", "rasa", "sessions", "staff"]
