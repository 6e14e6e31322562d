"""Loads the inputs of one session update, and estimates its cost."""

from dataclasses import dataclass
from typing import Self

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.session_state import SessionAnalysisState
from wakeful.schemas.result import StoredOverride
from wakeful.store import queue
from wakeful.store.database import Connection
from wakeful.store.records import PriorSessionRecord, SessionRecord, TurnRecord
from wakeful.store.sessions import list_recent_sessions

MAX_FAST_COST = 2_000
"""A cost is a number of characters to encode, or work that takes as long."""
_MAX_TURNS_PER_UPDATE = 12
_MAX_MODEL_SECONDS = 0.05
# The cost of one character of history that is assessed again, or only read.
_REPLAY_COST, _READ_COST = 1 / 4, 1 / 16


@dataclass
class UpdatePlan:
    session: SessionRecord
    prior_sessions: list[PriorSessionRecord]
    state: SessionAnalysisState
    override: StoredOverride | None
    pending_turns: list[TurnRecord]
    """In order of arrival, as is `history`."""
    history: list[TurnRecord]
    """The analysed turns. Empty unless this update needs them."""
    turns_to_encode: list[TurnRecord]
    needs_recompute: bool
    needs_reorder: bool
    is_caught_up: bool
    is_urgent: bool
    cost: int

    @property
    def is_final(self) -> bool:
        return self.is_caught_up and self.session.closed_at is not None

    @classmethod
    def load(
        cls, connection: Connection, analyzer: Analyzer, session: SessionRecord, now: float
    ) -> Self:
        state = SessionAnalysisState.from_json(session.progress)
        # Some texts take the models far longer than their length suggests.
        affordable_count = int(_MAX_MODEL_SECONDS / max(state.seconds_per_turn, 1e-6))
        max_turn_count = min(max(affordable_count, 1), _MAX_TURNS_PER_UPDATE)
        queued_turns = queue.list_pending_turns(connection, session.id, max_turn_count + 1)
        pending_turns = _take_within_budget(queued_turns[:max_turn_count])
        is_caught_up, is_closed = len(pending_turns) == len(queued_turns), bool(session.closed_at)
        is_final = is_caught_up and is_closed
        override = (
            StoredOverride.model_validate_json(session.override) if session.override else None
        )
        needs_recompute = (
            state.bundle != analyzer.bundle.version
            or (state.retry_at is not None and state.retry_at <= now)
            or (override is not None and override.at != state.override_at)
        )
        is_reorder_due = state.reorder_at is not None and state.reorder_at <= now
        needs_reorder = is_final or needs_recompute or (is_reorder_due and not pending_turns)
        has_new_delivery = state.delivery_revision != session.delivery_revision
        history = []
        if session.pass_count and (needs_reorder or has_new_delivery):
            history = queue.list_analyzed_turns(connection, session.id)
        fingerprint = analyzer.turn_pipeline.encoder.fingerprint
        stale_turns = [turn for turn in history if needs_recompute and turn.encoder != fingerprint]

        is_replayed = needs_recompute or (needs_reorder and state.has_disorder)
        cost = _count_chars(stale_turns + pending_turns) + int(
            _count_chars(history) * (_REPLAY_COST if is_replayed else _READ_COST)
        )
        if (is_final and analyzer.ensemble) or (is_reorder_due and not queued_turns):
            cost += MAX_FAST_COST
        # A closed session stays urgent too: a client may be waiting for the final result.
        is_urgent = not is_caught_up and (
            is_closed or queue.has_pending_seeker_turn(connection, session.id)
        )
        return cls(
            session=session,
            prior_sessions=list_recent_sessions(connection, session),
            state=state,
            override=override,
            pending_turns=pending_turns,
            history=history,
            turns_to_encode=stale_turns + pending_turns,
            needs_recompute=needs_recompute,
            needs_reorder=needs_reorder,
            is_caught_up=is_caught_up,
            is_urgent=is_urgent,
            cost=cost,
        )


def _take_within_budget(turns: list[TurnRecord]) -> list[TurnRecord]:
    """Return the longest prefix that costs at most half of MAX_FAST_COST, or the first turn."""
    count = len(turns)
    while count > 1 and _count_chars(turns[:count]) > MAX_FAST_COST / 2:
        count -= 1
    return turns[:count]


def _count_chars(turns: list[TurnRecord]) -> int:
    return sum(len(turn.text) for turn in turns)
