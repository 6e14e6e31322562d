"""After the retention period, a session keeps its counts and levels, and loses its text."""

from collections.abc import Set

from wakeful.access.credentials import hash_secret
from wakeful.schemas.result import Result
from wakeful.settings.console import PrivacySettings
from wakeful.store import desks, removal, retention
from wakeful.store.database import Connection, Database
from wakeful.store.desk_messages import delete_message_states
from wakeful.store.export import load_conversation, scrub_conversation
from wakeful.store.outbox import delete_delivery_state
from wakeful.store.records import SessionRecord
from wakeful.store.write_locks import ADMINISTRATION_LOCK, try_acquire_locks
from wakeful_models.tags.model import RISK_TAGS

# Bounds how long one sweep holds the write lock, which intake waits for.
_MAX_SESSIONS_PER_SWEEP = 50
# Far longer than the 72 hours that a poll can go back.
_MESSAGE_STATE_SECONDS = 90 * 86_400


def expire_sessions(
    database: Database,
    privacy: PrivacySettings,
    now: float,
    risk_tags: Set[str] = frozenset(RISK_TAGS),
) -> None:
    cutoff = now - privacy.retention_days * 86_400
    with database.read() as connection:
        due = retention.list_expirable_sessions(connection, cutoff, now, _MAX_SESSIONS_PER_SWEEP)
    if not due:
        return
    with database.write(()) as connection:
        names = {ADMINISTRATION_LOCK, *(session.conversation_id for session in due)}
        if ADMINISTRATION_LOCK not in (locked_ids := try_acquire_locks(connection, names)):
            return
        # Listed again, because a late turn may have arrived before the locks.
        due = retention.list_expirable_sessions(connection, cutoff, now, _MAX_SESSIONS_PER_SWEEP)
        sessions = [session for session in due if session.conversation_id in locked_ids]
        for session in sessions if privacy.keep_for_training else ():
            _insert_training_copy(connection, session, risk_tags)
        # Before anonymizing, because it finds desk threads by conversation ID.
        delete_delivery_state(connection, [session.id for session in sessions])
        for session in sessions:
            # The conversation ID may be a phone number.
            anonymous_id = f"expired-{session.id}"
            result = session.result and _redact_result(session.result, anonymous_id)
            retention.anonymize_session(connection, session.id, anonymous_id, result)
        delete_message_states(connection, now - _MESSAGE_STATE_SECONDS)
        removal.request_removal(connection, is_urgent=False)
    database.truncate_write_ahead_log()


def _insert_training_copy(
    connection: Connection, session: SessionRecord, risk_tags: Set[str]
) -> None:
    copy = scrub_conversation(load_conversation(connection, session, risk_tags))
    # The desk's links expire with the session, so erasure must find the copy by the person's ID.
    persons = desks.list_persons(connection, session.conversation_id)
    is_thread = session.conversation_id == session.external_ref
    person = hash_secret(persons[0] if persons and is_thread else session.conversation_id)
    copy_json = copy.model_dump_json(exclude_none=True)
    retention.insert_training_copy(connection, session.id, person, copy_json)


def _redact_result(result_json: str, anonymous_id: str) -> str:
    result = Result.model_validate_json(result_json)
    result.id, result.external_ref = anonymous_id, None
    for evidence in (*result.risk.evidence, *result.safeguarding):
        evidence.text, evidence.question, evidence.turn_id = "", None, None
    if result.override:
        result.override.reason = ""
    if result.departure:
        result.departure = result.departure.model_copy(update={"phrase": None})
    return result.model_dump_json()
