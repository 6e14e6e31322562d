"""Staff actions on a session. Each commits in one transaction with its audit entry.

An action's form carries the version that its author saw. A stale version raises ConflictError or
limits what the action covers, and a repeated request changes nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.lookup import require_session
from wakeful.schemas import staff_forms as forms
from wakeful.schemas.result import StoredOverride
from wakeful.store import staff_records as records
from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Connection, Database
from wakeful.store.records import SessionRecord
from wakeful.store.write_locks import acquire_session_locks
from wakeful_models.core.errors import WakefulError

_REPEAT_WINDOW_SECONDS = 300


class ConflictError(WakefulError):
    """The session has changed since the actor saw it. Reported as HTTP 409."""


class RepeatedAction(Exception):  # noqa: N818
    """Raised inside `begin_action` to roll back and succeed: the action is already applied."""


@dataclass(frozen=True)
class StaffActions:
    database: Database
    analyzer: Analyzer
    clock: Callable[[], float]
    wake_analysis: Callable[[], None]
    actor: str

    @contextmanager
    def begin_action(
        self, session_id: str, action: str
    ) -> Iterator[tuple[Connection, SessionRecord]]:
        """Open a transaction that also audits `action` and refreshes the session's open pages."""
        with suppress(RepeatedAction), self.database.write(()) as connection:
            acquire_session_locks(connection, [session_id])
            yield connection, require_session(connection, session_id)
            insert_audit_entry(connection, self.actor, action, session_id, self.clock())
            records.touch_session(connection, session_id)
        self.wake_analysis()

    def add_note(
        self,
        connection: Connection,
        session: SessionRecord,
        kind: str,
        summary: str,
        text: str,
        allow_repeat: bool = False,
    ) -> None:
        """Insert a note. Raise RepeatedAction if the actor has just written the same one."""
        note = records.Note(session.id, kind, summary, text, self.actor, self.clock())
        if not allow_repeat and any(
            other._replace(at=note.at) == note and note.at - other.at < _REPEAT_WINDOW_SECONDS
            for other in records.list_notes(connection, session.id)
        ):
            raise RepeatedAction
        records.insert_note(connection, note)

    def acknowledge_alerts(self, session_id: str, form: forms.Acknowledgement) -> None:
        with self.begin_action(session_id, "acknowledged an alert") as (connection, _):
            if not records.acknowledge_alerts(
                connection, session_id, form.last_alert, self.actor, self.clock()
            ):
                raise RepeatedAction

    def acknowledge_closed_sessions(self, form: forms.Acknowledgement) -> None:
        """Acknowledge closed sessions' alerts up to `form.last_alert`. Follow-ups stay open."""
        with self.database.write() as connection:
            now, action = self.clock(), "acknowledged the alerts of all closed sessions"
            records.acknowledge_closed_sessions(connection, form.last_alert, self.actor, now)
            insert_audit_entry(connection, self.actor, action, "", now)

    def override_risk(self, session_id: str, form: forms.OverrideForm) -> None:
        """Set the level of the turns up to `form.last_seen`, and acknowledge their alerts."""
        with self.begin_action(session_id, f"set risk to {form.level}") as (connection, session):
            require_text(session)
            now, last_id = self.clock(), records.get_last_analyzed_turn_id(connection, session_id)
            last_seen = last_id if form.last_seen is None else min(form.last_seen, last_id)
            previous = get_override(session)
            version = previous.version if previous else 0
            # An earlier dismissal stays in force for the turns that it covered.
            dismissed_through = previous.dismissed_through if previous else 0
            dismissed_through = min(dismissed_through, last_seen)
            override = StoredOverride(
                level=form.level,
                reason=form.reason,
                by=self.actor,
                at=datetime.fromtimestamp(now, UTC),
                last_seen=last_seen,
                dismissed_through=last_seen if form.dismiss_safeguarding else dismissed_through,
                version=version + 1,
            )
            if previous and _is_same_override(previous, override):
                raise RepeatedAction
            if previous and form.version not in {None, version}:
                raise ConflictError(
                    f"{previous.by} has set the level to {previous.level} meanwhile. "
                    "Read their reason, then override again if you still disagree."
                )
            stored_override = override.model_dump_json()
            records.update_and_reanalyze(connection, session_id, now, override=stored_override)
            summary = f"Risk changed from {session.risk_level or 'not_assessed'} to {form.level}"
            summary += ", safeguarding concern dismissed" if form.dismiss_safeguarding else ""
            self.add_note(connection, session, "override", summary, form.reason, allow_repeat=True)
            if form.last_alert is not None or last_seen == last_id:
                records.acknowledge_alerts(connection, session_id, form.last_alert, self.actor, now)

    def rate_warning(self, session_id: str, form: forms.WarningFeedback) -> None:
        with self.begin_action(session_id, "rated an early warning") as (connection, _):
            records.save_warning_feedback(connection, session_id, form.turn, form.useful)

    def record_survey(self, session_id: str, form: forms.Survey) -> None:
        if not (answers_by_moment := form.model_dump(exclude_none=True)):
            raise WakefulError("body: give `before`, `after` or both, as lists of numbers.")
        with self.begin_action(session_id, "recorded a survey") as (connection, _):
            for moment, answers in answers_by_moment.items():
                records.save_survey(connection, session_id, moment, answers)


def require_text(session: SessionRecord) -> None:
    if session.expired:
        raise WakefulError("session_id: the session's text was deleted by the retention policy.")


def get_override(session: SessionRecord) -> StoredOverride | None:
    return StoredOverride.model_validate_json(session.override) if session.override else None


def _is_same_override(first: StoredOverride, second: StoredOverride) -> bool:
    return first.model_copy(update={"at": second.at, "version": second.version}) == second
