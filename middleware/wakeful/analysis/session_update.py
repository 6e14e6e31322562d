"""One incremental update of a live session.

Turns are assessed in order of arrival, which no sender's clock can affect. Where timestamps,
raw or corrected for skew, give another order, that is assessed too, and the higher risk is kept.
"""

import time
from collections.abc import Mapping
from typing import Any

from wakeful.analysis.analyzer import Analyzer, is_too_long
from wakeful.analysis.session_events import collect_due_events, forget_raised_alerts
from wakeful.analysis.turn_replay import TurnReplay
from wakeful.analysis.update_plan import UpdatePlan
from wakeful.schemas.result import Result
from wakeful.store import queue
from wakeful.store.sessions import build_session_facts
from wakeful_models.core.records import RiskLevel, Role, is_delivered
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoded
from wakeful_policies.alerts import EventType, get_raised_keys_after_override
from wakeful_policies.attention import AttentionRule, get_attention_level, update_pending_reply
from wakeful_policies.ordering import LAG_TOLERANCE_SECONDS, get_lag, get_timestamp_key, sort_turns
from wakeful_policies.reply_needed import is_farewell, is_request
from wakeful_policies.retries import RetrySchedule, compute_backoff_seconds

_RETRY_SCHEDULE = RetrySchedule(1, 2, 300)
# An out-of-order turn can change how this many of the following turns are read.
_REORDER_WINDOW_TURNS = 6
# After the first few, reorders are spaced so that they use a tenth of a thread at most.
_IMMEDIATE_REORDER_COUNT = 3
_REORDER_DELAY_FACTOR = 10
_TOO_LONG = "too_long"


class SessionUpdate:
    """Computes `record`, `result`, `events` and `console_reasons` from a plan, with no I/O."""

    def __init__(
        self,
        plan: UpdatePlan,
        analyzer: Analyzer,
        new_vectors: Mapping[int, Encoded | None],
        rule: AttentionRule,
        now: float,
    ) -> None:
        self.plan, self._analyzer, self._rule, self._now = plan, analyzer, rule, now
        self._state = state = plan.state
        self._rows = plan.history + plan.pending_turns
        vectors = {row.id: new_vectors[row.id] for row in plan.turns_to_encode}
        encoder = analyzer.turn_pipeline.encoder
        self._turns = {
            row.id: EncodedTurn(
                row.message_id,
                Role(row.role),
                row.text,
                row.at,
                vectors[row.id] if row.id in vectors else queue.decode_stored_vectors(row, encoder),
            )
            for row in self._rows
        }
        self._replay = TurnReplay(
            analyzer, self._turns, plan.prior_sessions, plan.override, state.overridden_turn_count
        )

        started_at = time.thread_time()
        self._assess_in_arrival_order()
        state.seconds_per_turn = (time.thread_time() - started_at) / (len(self._replay.scores) or 1)
        self._schedule_reorder()
        if plan.needs_reorder:
            self._assess_in_timestamp_order()
        self._update_pending_reply()
        self._flag_late_turns()
        self.result = self._build_result()
        level = self.result.risk.level
        events = collect_due_events(state, self.result, plan.session, plan.is_final)
        self.events = [event for event in events if rule.should_send(event, level)]
        self.console_reasons = self._collect_console_reasons(level)
        deadlines = filter(None, (state.retry_at, state.reorder_at))
        self.record = queue.SessionUpdateRecord(
            session=plan.session,
            vectors=vectors,
            scores=self._replay.scores,
            risk_level=level,
            progress=state.model_dump_json(),
            result=self.result.model_dump_json(),
            next_due_at=min(deadlines, default=None) if plan.is_caught_up else now,
            is_urgent=plan.is_urgent,
            console_columns=self._build_console_columns(level),
        )

    @property
    def replied_role(self) -> Role | None:
        """The role whose pending reply this update has seen arrive, if any."""
        session, owed = self.plan.session, self._state.owed
        if (
            owed
            and session.owed_by
            and (owed.by, owed.since) != (session.owed_by, session.owed_since)
        ):
            return Role(session.owed_by)
        return None

    def _assess_in_arrival_order(self) -> None:
        plan, state, override = self.plan, self._state, self.plan.override
        if plan.needs_recompute:
            previous_risk = state.assessment.risk
            state.assessment = self._replay.build_assessment(self._rows)
            state.overridden_turn_count = self._replay.overridden_turn_count
            state.bundle, state.retry_at = self._analyzer.bundle.version, None
            if override and override.at != state.override_at:
                state.override_at = override.at
                state.raised = get_raised_keys_after_override(
                    state.raised, previous_risk.level, override.level
                )
            else:
                state.assessment.risk.retain_highest_level(previous_risk)
        else:
            self._replay.apply_turns(state.assessment, plan.pending_turns)
        if state.retry_at is None:
            state.retry_count = state.retry_count + 1 if self._replay.has_failed else 0
            if state.retry_count:
                delay = compute_backoff_seconds(_RETRY_SCHEDULE, state.retry_count)
                state.retry_at = self._now + delay

    def _schedule_reorder(self) -> None:
        state = self._state
        for row in self.plan.pending_turns:
            key, lag = get_timestamp_key(row), get_lag(row)
            min_lag = state.min_lags[row.role] = min(lag, state.min_lags.get(row.role, lag))
            is_delayed = lag - min_lag > LAG_TOLERANCE_SECONDS
            if is_delayed or (state.last_turn and key < state.last_turn):
                state.has_disorder, state.reorder_turns_left = True, _REORDER_WINDOW_TURNS
            state.last_turn = max(key, state.last_turn or key)
            if state.reorder_turns_left:
                state.reorder_turns_left -= 1
                state.reorder_at = max(self._now, state.reorder_allowed_at)

    def _assess_in_timestamp_order(self) -> None:
        state, started_at = self._state, time.thread_time()
        state.reorder_at = None
        likeliest, by_timestamp = sort_turns(self._rows), sorted(self._rows, key=get_timestamp_key)
        orders = [rows for rows in (by_timestamp, likeliest) if rows != self._rows]
        if not orders:
            return
        for row in self.plan.history:
            stored_score = queue.TurnScore(row.risk_score, RiskLevel(row.risk_level or "no_signal"))
            self._replay.scores.setdefault(row.id, stored_score)
        for rows in orders[:1] if by_timestamp == likeliest else orders:
            reordered, risk = self._replay.build_assessment(rows), state.assessment.risk
            attempt_count = risk.attempt_count or reordered.risk.attempt_count
            if self.plan.is_final and rows == likeliest:
                state.assessment, reordered = reordered, state.assessment
            state.assessment.risk.retain_highest_level(reordered.risk)
            state.assessment.risk.attempt_count = attempt_count
        state.reorder_count += 1
        if state.reorder_count >= _IMMEDIATE_REORDER_COUNT:
            delay = _REORDER_DELAY_FACTOR * (time.thread_time() - started_at)
            state.reorder_allowed_at = self._now + delay

    def _update_pending_reply(self) -> None:
        state = self._state
        if self.plan.history:
            state.owed = None
        state.delivery_revision = self.plan.session.delivery_revision
        for row in self._rows:
            if is_delivered(row.delivery):
                state.owed = update_pending_reply(state.owed, Role(row.role), row.received_at)

    def _flag_late_turns(self) -> None:
        """Alert again for a seeker turn that reached a closed session, which nobody is watching."""
        state, threshold = self._state, self._analyzer.turn_pipeline.rule.threshold
        for row in self.plan.pending_turns:
            if not row.is_late:
                continue
            turn = self._turns[row.id]
            is_disclosure = (self._replay.scores[row.id].risk_score or 0) >= threshold
            if is_disclosure:
                forget_raised_alerts(state, EventType.RISK_RAISED)
            # A seeker turn has `after_close` only if it is feedback, which expects no reply.
            is_closing = row.after_close or is_farewell(turn, self._analyzer.find_endings)
            if is_disclosure or is_request(turn) or not is_closing:
                forget_raised_alerts(state, EventType.FOLLOW_UP_NEEDED)
                state.has_late_message = True

    def _build_result(self) -> Result:
        plan, state, final_turns = self.plan, self._state, []
        if plan.is_final:
            rows = [row for row in self._rows if not row.after_close and is_delivered(row.delivery)]
            final_turns = [self._turns[row.id] for row in sort_turns(rows)]
            state.departure = self._analyzer.classify_departure(final_turns)
        facts = build_session_facts(plan.session, plan.prior_sessions)
        # A turn may have been stored between reading the session and reading its turns.
        facts.turn_count = max(facts.turn_count, state.assessment.turn_count)
        result = self._analyzer.build_result(facts, state.assessment, state.departure, final_turns)
        if state.departure and state.has_late_message:
            result.follow_up.append("late_message")
        return result

    def _collect_console_reasons(self, level: RiskLevel) -> list[str]:
        """Return the reasons of new console alerts that have no corresponding event."""
        if (
            _TOO_LONG in self._state.raised
            or self._rule.get_visible_level(level) is None
            or not any(is_too_long(self._turns[row.id]) for row in self.plan.pending_turns)
        ):
            return []
        self._state.raised.add(_TOO_LONG)
        return [_TOO_LONG]

    def _build_console_columns(self, level: RiskLevel) -> dict[str, Any]:
        session, is_final, owed = self.plan.session, self.plan.is_final, self._state.owed
        level = get_attention_level(level, self.result.prior_risk, bool(self.plan.override))
        return {
            "urgency": None if is_final else self._rule.get_queue_rank(level),
            "owed_by": (owed.by if owed else Role.SEEKER).value,
            "owed_since": owed.since if owed else session.opened_at,
            "watch_at": None if is_final else self._rule.get_watch_deadline(level, owed),
            "blind_at": session.closed_at if self._rule.is_blind(session.id) else None,
        }
