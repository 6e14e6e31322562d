"""Typed records for rows of `sessions` and `turns`. Field names equal column names."""

from typing import Any, NamedTuple

from sqlalchemy import Select, select

from wakeful.store.tables.sessions import sessions, turns


class SessionRecord(NamedTuple):
    id: str
    conversation_id: str
    number: int
    channel: str | None
    external_ref: str | None
    opened_at: float
    deadline_at: float | None
    closed_at: float | None
    close_reason: Any
    turn_count: int
    due_at: float | None
    urgent: bool
    revision: int
    event_count: int
    pass_count: int
    risk_level: str | None
    progress: str | None
    result: str | None
    urgency: int | None
    owed_by: str | None
    owed_since: float | None
    watch_at: float | None
    pin_rank: int | None
    to_review_at: float | None
    blind_at: float | None
    override: str | None
    confirmation: str | None
    expired: bool
    seeker_status: str | None
    delivery_revision: int
    owner: str | None
    follow_up_owner: str | None
    follow_up_due_at: float | None
    follow_up_version: int
    page_version: int

    @property
    def current_owner(self) -> str | None:
        """The owner of the open follow-up, or without one the owner of the chat."""
        return self.owner if self.pin_rank is None else self.follow_up_owner


class PriorSessionRecord(NamedTuple):
    risk_level: str | None
    progress: str | None


class TurnRecord(NamedTuple):
    id: int
    message_id: str
    role: str
    text: str
    at: float
    received_at: float
    after_close: bool
    analyzed: bool
    encoder: str | None
    spans: list[list[int]] | None
    vectors: bytes | None
    complete: bool | None
    risk_score: float | None
    risk_level: str | None
    is_late: bool
    counselor: str | None
    unread_count: int
    edit_of: str | None
    delivery: str | None


SELECT_SESSIONS: Select[Any] = select(*sessions.c[SessionRecord._fields])
SELECT_TURNS: Select[Any] = select(*turns.c[TurnRecord._fields])
