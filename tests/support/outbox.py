"""Inspects and drives a `Helpline`'s outbox."""

from wakeful.settings.crm import CrmSettings
from wakeful.store import outbox


def count_pending_events(helpline):
    with helpline.service.database.read() as connection:
        return outbox.count_pending_events(connection)


def list_dead_letter_failures(helpline):
    return [letter["last_failure"] for letter in helpline.client.get("/v1/dead-letters").json()]


def run_retries(helpline, times, seconds=30):
    """Advance the clock `times` times without sweeping, so no session closes or escalates."""
    helpline.run_pending_jobs()
    for _ in range(times):
        helpline.now += seconds
        helpline.run_pending_jobs()


def replay_dead_letters(helpline):
    helpline.client.post("/v1/dead-letters/replay").raise_for_status()
    helpline.run_pending_jobs()


def post_latest_session_action(helpline, action, **form):
    path = f"/v1/sessions/{helpline.get_result()['session_id']}/{action}?by=Jo"
    helpline.client.post(path, json=form).raise_for_status()
    helpline.run_pending_jobs()


def reconfigure(helpline, **crm):
    helpline.settings = helpline.settings.model_copy(update={"crm": CrmSettings(**crm)})
    helpline.restart()
