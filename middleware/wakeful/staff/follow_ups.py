"""Completing and rescheduling a follow-up."""

from wakeful.schemas.staff_forms import FollowUp, FollowUpAttempt
from wakeful.staff.actions import ConflictError, StaffActions
from wakeful.store import follow_ups
from wakeful.store.staff_records import resolve_alerts
from wakeful_policies.follow_ups import FOLLOW_UP_OVERDUE


def record_follow_up(actions: StaffActions, session_id: str, form: FollowUp) -> bool:
    """Store what was done and complete the follow-up.

    Return False, leaving it open, if it gained a reason after `form.version`.
    """
    with actions.begin_action(session_id, "recorded a follow-up") as (connection, session):
        is_current = form.version in {None, session.follow_up_version}
        is_completing = is_current and session.pin_rank is not None
        actions.add_note(connection, session, "follow_up", "Followed up", form.done, is_completing)
        if is_completing:
            follow_ups.complete_follow_up(connection, session_id)
            resolve_alerts(connection, session_id, FOLLOW_UP_OVERDUE)
    return is_current


def reschedule_follow_up(actions: StaffActions, session_id: str, form: FollowUpAttempt) -> None:
    """Store an attempt that leaves the follow-up open, due again in `form.retry_hours`."""
    with actions.begin_action(session_id, "rescheduled a follow-up") as (connection, session):
        if session.pin_rank is None:
            raise ConflictError("This session has no open follow-up. Nothing was changed.")
        if form.version not in {None, session.follow_up_version}:
            raise ConflictError("The follow-up has a new reason. Read it, then try again.")
        summary = f"Follow-up due again in {form.retry_hours:g} h"
        actions.add_note(connection, session, "follow_up", summary, form.done)
        follow_ups.set_due_time(connection, session_id, actions.clock() + form.retry_hours * 3_600)
        resolve_alerts(connection, session_id, FOLLOW_UP_OVERDUE)
