"""Reads and adds to a session's risk record. Each change sends `record.updated`."""

from dataclasses import dataclass

from wakeful.analysis.lookup import get_current_result
from wakeful.analysis.session_state import SessionAnalysisState
from wakeful.delivery.worker import DeliveryWorker
from wakeful.schemas.risk_record import AssessmentForm, EntryForm
from wakeful.settings.root import Settings
from wakeful.staff.actions import ConflictError, RepeatedAction, StaffActions, require_text
from wakeful.store import risk_records as records
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.risk_records import StoredAssessment
from wakeful.store.staff_records import get_last_analyzed_turn_id
from wakeful_models.core.errors import WakefulError
from wakeful_policies.alerts import Alert, EventType
from wakeful_policies.risk_record import ITEMS, Confirmation, ItemStatus, merge_statuses

MAX_ENTRY_COUNT = 200


@dataclass(frozen=True)
class CurrentAssessment:
    statuses: dict[str, ItemStatus]
    stored: StoredAssessment | None
    version: str
    """The stored assessment's ID, the last analyzed turn's ID and the computed statuses."""

    @property
    def changed_items(self) -> list[str]:
        """The items that later turns have changed since the confirmation."""
        confirmed = self.stored.confirmation.statuses if self.stored else self.statuses
        return [item for item in ITEMS if self.statuses[item] != confirmed[item]]


def load_assessment(
    connection: Connection, session: SessionRecord, settings: Settings, use_model: bool = True
) -> CurrentAssessment:
    """With `use_model` False, as in shadow mode, only what staff confirmed is returned."""
    state = SessionAnalysisState.from_json(session.progress if use_model else None)
    computed = {item: ItemStatus(state.assessment.risk.assessment_status[item]) for item in ITEMS}
    stored = records.find_assessment(connection, session.id)
    has_new_evidence = stored is not None and records.has_risk_turn_after(
        connection, session.id, stored.last_seen, settings.risk.threshold
    )
    statuses = merge_statuses(computed, stored.confirmation if stored else None, has_new_evidence)
    last_seen = get_last_analyzed_turn_id(connection, session.id)
    version = "-".join([str(stored.id if stored else 0), str(last_seen), *computed.values()])
    return CurrentAssessment(statuses, stored, version)


@dataclass(frozen=True)
class RecordActions:
    actions: StaffActions
    settings: Settings
    delivery: DeliveryWorker

    def confirm_assessment(self, session_id: str, form: AssessmentForm) -> None:
        seen_id, last_seen, *computed = form.seen.split("-")
        confirmation = Confirmation(
            form.to_dict(), dict(zip(ITEMS, map(ItemStatus, computed), strict=True))
        )
        actor, now = self.actions.actor, self.actions.clock()
        action = "confirmed a risk assessment"
        with self.actions.begin_action(session_id, action) as (connection, session):
            require_text(session)
            turn_id = min(int(last_seen), get_last_analyzed_turn_id(connection, session_id))
            if stored := records.find_assessment(connection, session_id):
                if (stored.confirmation, stored.last_seen, stored.author) == (
                    confirmation,
                    turn_id,
                    actor,
                ):
                    raise RepeatedAction
                if stored.id != int(seen_id):
                    raise ConflictError(_describe_conflict(stored))
            records.insert_assessment(connection, session_id, confirmation, turn_id, actor, now)
            self._publish_update(connection, session_id, "assessment", now)
        self.delivery.wake()

    def add_entry(self, session_id: str, form: EntryForm) -> None:
        if (label := self.settings.record_kinds.get(form.kind)) is None:
            raise WakefulError(f"kind: use one of {', '.join(self.settings.record_kinds)}.")
        text = form.text.replace("\r\n", "\n").replace("\0", "")
        actor, now = self.actions.actor, self.actions.clock()
        entry = records.NewEntry(session_id, form.request_id, form.kind, label, text, actor, now)
        action = f"added to the risk record: {form.kind}"
        with self.actions.begin_action(session_id, action) as (connection, session):
            require_text(session)
            if records.has_entry(connection, entry):
                raise RepeatedAction
            if len(records.list_entries(connection, session_id)) >= MAX_ENTRY_COUNT:
                raise WakefulError(f"This record is full: it has {MAX_ENTRY_COUNT} entries.")
            records.insert_entry(connection, entry)
            self._publish_update(connection, session_id, form.kind, now)
        self.delivery.wake()

    def _publish_update(
        self, connection: Connection, session_id: str, reason: str, now: float
    ) -> None:
        result = get_current_result(connection, self.actions.analyzer, session_id)
        event = Alert(EventType.RECORD_UPDATED, (reason,))
        self.delivery.publish_event(connection, event, result, now)


def _describe_conflict(stored: StoredAssessment) -> str:
    statuses = stored.confirmation.statuses.items()
    summary = ", ".join(f"{item} {status.replace('_', ' ')}" for item, status in statuses)
    return f"{stored.author} saved an assessment first: {summary}. Yours is not saved."
