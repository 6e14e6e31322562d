"""The audit log. It holds actors, actions and session IDs, and no seeker data."""

from sqlalchemy import Connection, insert

from wakeful.store.tables.access import audit

_INSERT = insert(audit)


def insert_audit_entry(
    connection: Connection, actor: str, action: str, subject: str, now: float
) -> None:
    connection.execute(_INSERT, {"at": now, "actor": actor, "action": action, "subject": subject})
