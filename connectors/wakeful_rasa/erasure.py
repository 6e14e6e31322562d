"""Removes from the spool the conversations that were erased in the service."""

import hashlib
import time

from wakeful_rasa.spool import QueueName, Spool


def compute_erasure_digest(conversation_id: str) -> str:
    return hashlib.sha256(conversation_id.encode()).hexdigest()


def is_erased(spool: Spool, conversation_id: str) -> bool:
    return spool.has_seen(f"erased {conversation_id}")


def erase_conversations(spool: Spool, ages_by_digest: dict[str, float]) -> None:
    """`ages_by_digest` maps the SHA-256 of a conversation id to the seconds since its erasure.

    What the seeker wrote later, or the service has not yet received, is kept so that it is scored.
    """
    rows = spool.execute("SELECT id FROM conversations UNION SELECT conversation FROM jobs")
    erased_ids = []
    for (conversation_id,) in rows:
        age_seconds = ages_by_digest.get(compute_erasure_digest(conversation_id))
        if age_seconds is not None:
            _erase_conversation(spool, conversation_id, time.time() - age_seconds)
            erased_ids.append(conversation_id)
    if erased_ids:
        # `secure_delete` misses the row copies that SQLite leaves when it rebalances pages.
        spool.execute("VACUUM")
        spool.truncate_log()


def _erase_conversation(spool: Spool, conversation_id: str, erased_at: float) -> None:
    with spool.transaction():
        spool.execute(
            "DELETE FROM jobs WHERE conversation = ? AND spooled_at <= ? AND "
            "(lane != ? OR refused OR json_extract(body, '$.role') IS NOT 'seeker')",
            *(conversation_id, erased_at, QueueName.SERVICE.value),
        )
        if spool.list_jobs(QueueName.SERVICE, conversation_id, limit=1):
            # The turn will open a new session, which needs the reply address.
            spool.execute(
                "UPDATE conversations SET state = json_set(state, '$.heard_at', ?) WHERE id = ?",
                *(time.time(), conversation_id),
            )
        elif spool.execute(
            "SELECT 1 FROM conversations WHERE id = ? AND json_extract(state, '$.heard_at') <= ?",
            *(conversation_id, erased_at),
        ):
            spool.execute("DELETE FROM conversations WHERE id = ?", conversation_id)
            spool.execute("DELETE FROM jobs WHERE conversation = ?", conversation_id)
            spool.execute("DELETE FROM aliases WHERE conversation = ?", conversation_id)
            spool.mark_seen_if_new(f"erased {conversation_id}")
