"""Taking, transferring and handing over open chats and follow-ups."""

from wakeful.access.accounts import find_user
from wakeful.schemas.roles import StaffRole
from wakeful.schemas.staff_forms import HandOver, Transfer
from wakeful.staff.actions import ConflictError, RepeatedAction, StaffActions
from wakeful.store import ownership, staff_records
from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Connection
from wakeful.store.follow_ups import set_follow_up_owner
from wakeful.store.presence import record_presence
from wakeful.store.queue import load_session
from wakeful.store.records import SessionRecord
from wakeful.store.write_locks import acquire_session_locks
from wakeful_models.core.errors import WakefulError


def transfer_session(actions: StaffActions, session_id: str, form: Transfer) -> None:
    """Give the open chat, or its follow-up, to `form.to`. Take is a transfer to oneself."""
    with actions.begin_action(session_id, "changed the owner") as (connection, session):
        recipient, owner = _find_recipient(connection, form.to), session.current_owner
        if session.closed_at is not None and session.pin_rank is None:
            raise ConflictError("This session is closed and needs no follow-up.")
        if owner == recipient:
            raise RepeatedAction
        if (owner or "").casefold() != form.seen_owner.casefold():
            raise ConflictError(f"{owner or 'Nobody'} has this chat now. Nothing was changed.")
        _assign(connection, session, recipient, form.note, actions.actor, actions.clock())


def take_if_unowned(connection: Connection, session: SessionRecord, actor: str, now: float) -> None:
    """Make `actor` the owner. Raise ConflictError if a colleague owns the session."""
    if session.current_owner is None:
        _assign(connection, session, actor, "", actor, now)
    elif session.current_owner != actor:
        raise ConflictError(f"{session.current_owner} has this chat. Take it over first.")


def hand_over_shift(actions: StaffActions, form: HandOver) -> None:
    """Transfer those of `form.sessions` that the actor still owns, and mark the actor as away."""
    with actions.database.write() as connection:
        acquire_session_locks(connection, form.sessions)
        recipient, now = _find_recipient(connection, form.to), actions.clock()
        if recipient == actions.actor:
            raise WakefulError("to: choose a colleague, or nobody.")
        for session_id in form.sessions:
            session = load_session(connection, session_id)
            if not session or session.current_owner != actions.actor:
                continue
            if session.closed_at is None or session.pin_rank is not None:
                _assign(connection, session, recipient, form.note, actions.actor, now)
                insert_audit_entry(connection, actions.actor, "handed over", session_id, now)
        record_presence(connection, actions.actor, now, is_away=True)
    actions.wake_analysis()


def _find_recipient(connection: Connection, name: str) -> str | None:
    if not name:
        return None
    user = find_user(connection, name)
    if user is None or user.disabled or user.role == StaffRole.ADMIN:
        raise WakefulError("to: no enabled counselor or supervisor account has this name.")
    return user.name


def _assign(
    connection: Connection,
    session: SessionRecord,
    recipient: str | None,
    text: str,
    actor: str,
    now: float,
) -> None:
    if session.closed_at is None:
        ownership.set_owner(connection, session.id, recipient, now)
    else:
        set_follow_up_owner(connection, session.id, recipient)
    summary = f"Handed over to {recipient}" if recipient else "Returned to the queue"
    kind, summary = ("take", "Taken") if recipient == actor else ("hand_over", summary)
    note = staff_records.Note(session.id, kind, summary, text, actor, now)
    staff_records.insert_note(connection, note)
    staff_records.touch_session(connection, session.id)
