"""The session search route."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from wakeful.analysis.lookup import get_current_result
from wakeful.privacy.erasure import list_address_hashes
from wakeful.schemas.result import Result
from wakeful.schemas.session_search import SessionSearch
from wakeful.service import Service
from wakeful.store.history import search_sessions


class SessionPage(BaseModel):
    sessions: list[Result]
    next_cursor: str | None = Field(description="Null on the last page.")


def create_history_router(service: Service) -> APIRouter:
    router = APIRouter()

    @router.get("/sessions")
    def list_sessions(search: Annotated[SessionSearch, Query()], request: Request) -> SessionPage:
        """Pages through the matching sessions, most recently opened first."""
        person_ids = list_address_hashes(service.settings.listeners, search.q)
        with service.database.snapshot() as connection:
            page = search_sessions(connection, search, person_ids)
            session_ids = [session.id for session in page.sessions]
            results = [get_current_result(connection, service.analyzer, id_) for id_ in session_ids]
        service.reads.record_reads(request.state.actor, "searched the history", [""])
        service.reads.record_reads(request.state.actor, "read a result", session_ids)
        return SessionPage(sessions=results, next_cursor=page.next_cursor)

    return router
