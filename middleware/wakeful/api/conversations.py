"""Routes for turns, conversations and sessions."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request

from wakeful.analysis.explanations import Explanations, build_explanations
from wakeful.analysis.lookup import get_current_result, load_encoded_turns
from wakeful.privacy import erasure
from wakeful.schemas.incoming_turn import SenderTimestamp
from wakeful.schemas.result import Result
from wakeful.service import Service
from wakeful.store.audit import insert_audit_entry
from wakeful.store.intake import IncomingTurn, Receipt
from wakeful.store.sessions import close_on_request, get_latest_session_id

_CLOSE_TIMEOUT_SECONDS = 60
# Polling is needed because a close analyzed by another replica triggers no local callback.
_POLL_SECONDS = 0.5


def create_conversation_router(service: Service) -> APIRouter:
    router = APIRouter()

    def require_latest_session_id(conversation_id: str) -> str:
        with service.database.read() as connection:
            if "\0" not in conversation_id and (
                session_id := get_latest_session_id(connection, conversation_id)
            ):
                return session_id
        raise HTTPException(404, "conversation_id: no turn has been stored under it.")

    def load_result(session_id: str, request: Request | None = None) -> Result:
        with service.database.read() as connection:
            result = get_current_result(connection, service.analyzer, session_id)
        if request:
            service.reads.record_reads(request.state.actor, "read a result", [session_id])
        return result

    def close_latest_session(conversation_id: str, actor: str, at: float | None) -> str:
        session_id = require_latest_session_id(conversation_id)
        with service.database.write([conversation_id]) as connection:
            close_on_request(connection, session_id, service.clock(), at)
            insert_audit_entry(connection, actor, "closed a session", session_id, service.clock())
        service.wake_analysis()
        return session_id

    @router.post("/turns")
    async def post_turn(turn: IncomingTurn) -> Receipt:
        """Answers once the turn is stored. A repeat of its ids and text changes nothing."""
        return await service.intake.store_turn(turn)

    @router.post("/conversations/{conversation_id:path}/close")
    async def close_conversation(
        conversation_id: str, request: Request, at: Annotated[SenderTimestamp, Query()] = None
    ) -> Result:
        """Closes the latest session, and answers once every stored turn is analysed.

        `at` is when the counselor closed it, for a request that is sent from a backlog.
        """
        session_id = await asyncio.to_thread(
            close_latest_session,
            conversation_id,
            request.state.actor,
            at.timestamp() if at else None,
        )
        analyzed_event, deadline = asyncio.Event(), time.monotonic() + _CLOSE_TIMEOUT_SECONDS
        callback = partial(asyncio.get_running_loop().call_soon_threadsafe, analyzed_event.set)
        service.analysis.close_callbacks[callback] = session_id
        try:
            while time.monotonic() < deadline:
                analyzed_event.clear()
                result = await asyncio.to_thread(load_result, session_id)
                if result.status == "closed" and result.analyzed_count == result.turn_count:
                    return result
                with suppress(TimeoutError):
                    await asyncio.wait_for(analyzed_event.wait(), _POLL_SECONDS)
        finally:
            del service.analysis.close_callbacks[callback]
        detail = "The session is closed, but its turns are still being analysed. Ask again."
        raise HTTPException(503, detail, {"Retry-After": "5"})

    @router.get("/conversations/{conversation_id:path}")
    def get_conversation(conversation_id: str, request: Request) -> Result:
        """The result for the conversation's latest session."""
        return load_result(require_latest_session_id(conversation_id), request)

    @router.delete("/conversations/{conversation_id:path}")
    def erase_conversation(conversation_id: str, request: Request) -> erasure.Erasure:
        """Deletes all that Wakeful holds about one person. Also takes a session id or case id."""
        listeners, actor = service.settings.listeners, request.state.actor
        return erasure.erase_person(
            service.database, listeners, conversation_id, actor, service.clock()
        )

    @router.get("/sessions/{session_id}")
    def get_session(session_id: str, request: Request) -> Result:
        """The result for the session that a CRM event names, with its quoted evidence."""
        return load_result(session_id, request)

    @router.get("/sessions/{session_id}/explanations")
    def get_explanations(session_id: str, request: Request) -> Explanations:
        """What lies behind the tags, the early warning and the outcome."""
        result = load_result(session_id, request)
        with service.database.read() as connection:
            turns = load_encoded_turns(connection, service.analyzer, session_id)
        return build_explanations(service.analyzer, result, turns)

    return router
