"""Routes that the Rasa plugin polls. Their bodies may change with the plugin's version."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wakeful.service import Service
from wakeful.store import outgoing_replies, rasa_state
from wakeful_models.core.records import AS_TEXT, Identifier

_HEARTBEAT_INTERVAL_SECONDS = 3
# An erasure's timestamp precedes its commit, so consecutive pages overlap.
_CURSOR_OVERLAP_SECONDS = 60

type _Identifiers = Annotated[list[Identifier], Field(max_length=10_000)]


class SyncRequest(BaseModel):
    is_console_desk: bool
    conversation_ids: _Identifiers
    session_ids: _Identifiers
    turn_ids_by_reply: dict[Identifier, Identifier]


class ReplyFailure(BaseModel):
    id: Identifier
    detail: Annotated[str, Field(max_length=1_000), AS_TEXT]


def create_rasa_router(service: Service) -> APIRouter:
    router = APIRouter(prefix="/rasa", include_in_schema=False)

    @router.post("/sync")
    def synchronize_desk(body: SyncRequest) -> dict[str, Any]:
        now = service.clock()
        # Sessions are read first, so a close is never returned without the replies before it.
        with service.database.read() as connection:
            heartbeat_at = rasa_state.get_desk_heartbeat(connection)
            states = rasa_state.list_session_states(
                connection, body.conversation_ids, body.session_ids
            )
            replies = outgoing_replies.list_uncollected_replies(connection, now)
        if body.is_console_desk:
            is_heartbeat_due = abs(now - (heartbeat_at or 0)) > _HEARTBEAT_INTERVAL_SECONDS
        else:
            is_heartbeat_due = heartbeat_at is not None
        if is_heartbeat_due or body.turn_ids_by_reply:
            with service.database.write(()) as connection:
                rasa_state.set_desk_heartbeat(connection, now if body.is_console_desk else None)
                for reply_id, turn_id in body.turn_ids_by_reply.items():
                    outgoing_replies.update_reply(connection, reply_id, turn_message_id=turn_id)
        return {
            "sessions": [state._asdict() for state in states],
            "replies": [
                item._asdict() for item in replies if item.id not in body.turn_ids_by_reply
            ],
        }

    @router.post("/reply-failures")
    def post_reply_failure(failure: ReplyFailure) -> None:
        with service.database.write(()) as connection:
            outgoing_replies.update_reply(connection, failure.id, failure_detail=failure.detail)

    @router.get("/erasures")
    def list_erasures(after: float = 0) -> dict[str, Any]:
        """Returns ages, not times, because the plugin's clock may differ."""
        now = service.clock()
        with service.database.read() as connection:
            erasures = rasa_state.list_erasures(connection, after)
        return {
            "ages_by_digest": {digest: now - erased_at for digest, erased_at in erasures.items()},
            "cursor": now - _CURSOR_OVERLAP_SECONDS,
        }

    return router
