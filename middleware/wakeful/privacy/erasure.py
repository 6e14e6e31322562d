"""Deletes all stored data about one person."""

from dataclasses import dataclass

from wakeful.access.credentials import hash_secret
from wakeful.integrations.addresses import normalize_address
from wakeful.integrations.chatwoot.contacts import fetch_person_ids, hash_contact_address
from wakeful.integrations.http_client import RemoteError
from wakeful.integrations.twilio.authors import hash_address
from wakeful.settings.listeners import ListenerSettings
from wakeful.store import desks, erasure, rasa_state, removal
from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Database
from wakeful.store.write_locks import acquire_locks

_TWILIO_PREFIXES = ("", "whatsapp:", "modica:")
_NOT_FOUND = (
    "Nothing is stored under this id. Give a conversation id, a session id, an external_ref, or a "
    "desk contact's e-mail address or number with its country code. For a Rasa channel, "
    "`python -m wakeful_rasa conversation-id` converts a number."
)
_PENDING = "The service is removing them from the database's files. A backup postpones that."
_SEARCH_FAILED = "Chatwoot's contact search failed ({}), so older sessions may remain. Try again."
_ON_POSTGRESQL = "PostgreSQL's write-ahead log keeps them until the server discards it."
MAX_SYNCHRONOUS_BYTES = 64 * 2**20
"""In a larger database, the removal from disk would outlast a request."""


@dataclass(frozen=True)
class Erasure:
    sessions: int
    pending: bool
    """True if the deleted rows may still be recoverable from the database's files."""
    message: str


def erase_person(
    database: Database,
    listeners: ListenerSettings,
    identifier: str,
    actor: str,
    now: float,
    must_wait: bool = False,
) -> Erasure:
    """Delete every session of the person whom `identifier` names, across all their threads.

    Without `must_wait`, a large database's files are left to the service's background job.
    """
    if "\0" in identifier:
        return Erasure(0, False, _NOT_FOUND)
    aliases, warning = list_address_hashes(listeners, identifier.strip()), ""
    chatwoot, address = listeners.chatwoot, normalize_address(identifier)
    if chatwoot and address:
        # This finds what has no stored digest: training copies, and sessions under an older token.
        try:
            aliases += fetch_person_ids(chatwoot, address)
        except RemoteError as error:
            warning = _SEARCH_FAILED.format(error)
    with database.write() as connection:
        if chatwoot and address:
            digest = hash_contact_address(chatwoot, address)
            aliases += desks.list_address_conversations(connection, digest)
        # Surrounding spaces usually come from pasting, but a conversation ID may contain them.
        keys = erasure.find_conversation_ids(connection, [identifier])
        keys = keys or erasure.find_conversation_ids(connection, [identifier.strip()])
        keys = erasure.expand_to_person(connection, {*(keys or [identifier.strip()]), *aliases})
        acquire_locks(connection, keys)
        session_ids = erasure.list_session_ids(connection, keys, [*map(hash_secret, keys)])
        rasa_state.record_erasures(connection, keys, now)
        if not session_ids:
            return Erasure(0, False, f"{_NOT_FOUND} {warning}".strip())
        erasure.delete_person(connection, keys, session_ids, now)
        removal.request_removal(connection, is_urgent=True)
        for session_id in session_ids:
            insert_audit_entry(connection, actor, "erased a session", session_id, now)
    if must_wait or removal.get_database_bytes(database) <= MAX_SYNCHRONOUS_BYTES:
        removal.remove_deleted_content(database, now)
    with database.read() as connection:
        is_pending = removal.is_removal_pending(connection)
    sentences = [
        f"Sessions erased: {len(session_ids)}. Copies in a CRM, backups and exports remain.",
        warning,
        _PENDING if is_pending else "",
        "" if database.file else _ON_POSTGRESQL,
    ]
    return Erasure(len(session_ids), is_pending, " ".join(filter(None, sentences)))


def list_address_hashes(listeners: ListenerSettings, identifier: str) -> list[str]:
    """Return the person IDs under which the Twilio listener stores the address `identifier`."""
    if listeners.twilio is None:
        return []
    addresses = [identifier]
    if address := normalize_address(identifier):
        addresses += [prefix + address for prefix in _TWILIO_PREFIXES]
    return [hash_address(listeners.twilio, address) for address in addresses]
