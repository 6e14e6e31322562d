"""Routes for dead letters: events that are no longer retried."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel

from wakeful.service import Service
from wakeful.store import outbox


class Replayed(BaseModel):
    replayed: int


def create_dead_letter_router(service: Service) -> APIRouter:
    router = APIRouter(prefix="/dead-letters")

    def replay_events(event_id: str | None) -> int:
        with service.database.write() as connection:
            count = outbox.replay_dead_letters(connection, event_id, service.clock())
        service.delivery.wake()
        return count

    @router.get("")
    def list_dead_letters(
        limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
    ) -> list[outbox.DeadLetter]:
        """Oldest first."""
        with service.database.read() as connection:
            return outbox.list_dead_letters(connection, limit)

    @router.post("/replay")
    def replay_all() -> Replayed:
        return Replayed(replayed=replay_events(None))

    @router.post("/{event_id}/replay")
    def replay_one(event_id: Annotated[str, Path(pattern=r"^\w+$")]) -> Replayed:
        """Sends it again under the same id."""
        if not replay_events(event_id):
            raise HTTPException(404, "event_id: there is no such dead letter.")
        return Replayed(replayed=1)

    return router
