"""The owner of a session: from a turn's counselor, a desk's assignee or a staff action."""

from sqlalchemy import Connection, false, select, update

from wakeful.store.sessions import build_due_values
from wakeful.store.tables.access import users
from wakeful.store.tables.sessions import sessions


def update_owner_from_turn(
    connection: Connection, session_id: str, counselor: str | None, assignee: str | None
) -> None:
    """Make `assignee` the owner or, if nobody was assigned, the `counselor` who wrote the turn.

    A closed session keeps the owner that it has.
    """
    assigned_owner = _get_account_name(connection, assignee)
    if not (owner := assigned_owner or _get_account_name(connection, counselor)):
        return
    statement = update(sessions).where(
        sessions.c.id == session_id, sessions.c.closed_at.is_(None) | sessions.c.owner.is_(None)
    )
    if not assigned_owner:
        statement = statement.where(sessions.c.is_assigned == false())
    connection.execute(statement.values(owner=owner, is_assigned=bool(assigned_owner)))


def set_owner(connection: Connection, session_id: str, name: str | None, now: float) -> None:
    """Assign the session to `name`, or to nobody, and mark it due so that its result follows."""
    owner = _get_account_name(connection, name)
    statement = update(sessions).filter_by(id=session_id).values(build_due_values(now, False))
    connection.execute(statement.values(owner=owner, is_assigned=owner is not None))


def _get_account_name(connection: Connection, name: str | None) -> str | None:
    """Return the spelling of `name` that its account uses, or `name` if it has no account."""
    if not (name := " ".join((name or "").split())):
        return None
    return connection.scalar(select(users.c.name).filter_by(key=name.casefold())) or name
