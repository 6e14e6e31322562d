import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from sqlalchemy import select

from support.helpline import CALM, THOUGHTS
from support.loopback import TOKEN, wait_until
from support.staff import StaffClient, list_api_alerts, post_staff_action
from wakeful.privacy.retention import expire_sessions
from wakeful.store.tables.access import audit
from wakeful_models.core.errors import WakefulError

DAYS = {"first": "2027-01-15", "last": "2027-01-15"}


def create_sessions(helpline, count):
    """Each is at risk and has a reply after 40 s. Its alert waits 90 s."""
    names = [f"+1555010{number:04}" for number in range(count)]
    ids = [helpline.post_turn(THOUGHTS, conversation=n, channel="sms")["session_id"] for n in names]
    helpline.run_pending_jobs()
    helpline.now += 40
    for name in names:
        helpline.post_turn("I am here with you.", "counselor", name)
    helpline.now += 50
    list_api_alerts(helpline)
    for session_id in ids:
        post_staff_action(helpline, session_id, "acknowledge", last_alert=10**6)
        post_staff_action(helpline, session_id, "tags", tags=["other"], primary=["other"])
    return ids


@pytest.fixture
def run_store_report(run_report, monkeypatch):
    def run(helpline, **options):
        url = helpline.settings.database_url.get_secret_value()
        monkeypatch.setenv("WAKEFUL_DATABASE_URL", url)
        return run_report(Path("store"), **options)

    return run


def test_report_counts_staff_actions_without_encoding_turns(
    open_helpline, run_store_report, analyzer, monkeypatch, tmp_path
):
    helpline = open_helpline(idle_seconds=900)
    ids = create_sessions(helpline, 12)
    for session_id in ids[:6]:
        post_staff_action(
            helpline, session_id, "override", level="no_signal", reason="A line from a song"
        )
    helpline.post_turn(CALM, conversation="still open")
    helpline.run_pending_jobs()
    (labels := tmp_path / "labels.csv").write_text(
        "conversation_id,risk\n" + "".join(f"{item},elevated\n" for item in ids)
    )
    encoded, encode = [], analyzer.turn_pipeline.encoder.encode
    monkeypatch.setattr(
        analyzer.turn_pipeline.encoder,
        "encode",
        lambda t, *more: encoded.extend(t) or encode(t, *more),
    )
    page = run_store_report(helpline, labels=labels)
    assert page.get_table("Time to first reply")["All"][:2] == ["12", "40 s"]
    assert page.get_table("Time to acknowledge an alert")["All"] == ["12", "90 s", "90 s", "0%"]
    assert page.get_table("Risk levels")["Elevated"] == ["6", "50%"]
    assert list(page.get_table("Overrides of the risk level").values()) == [
        ["0", "0%"],
        ["6", "50%"],
    ]
    assert page.get_table("Agreement with confirmed tags")["Suicide"][:3] == ["12", "0", "0%"]
    assert "Agreement with risk labels" in page.tables
    assert page.get_table("People")["People served"] == ["12"]
    assert "SMS" in page.get_table("By channel and language")
    assert "Conversations left out, as they are still open" in page.text
    assert THOUGHTS not in encoded
    for secret in ("night lead", "song", "1555010", ids[0]):
        assert secret not in page.html


def test_sessions_count_after_their_text_is_deleted(open_helpline, run_store_report):
    helpline = open_helpline(idle_seconds=900)
    create_sessions(helpline, 10)
    expire_sessions(helpline.service.database, helpline.settings.privacy, helpline.now + 10**8)
    assert not helpline.list_turns()
    page = run_store_report(helpline)
    assert page.get_table("Risk levels")["Elevated"][0] == "10"
    assert page.get_table("Time to acknowledge an alert")["All"][:2] == ["10", "90 s"]
    assert "text has been deleted" in page.text
    with pytest.raises(WakefulError, match="no closed conversation from 2027-01-16"):
        run_store_report(helpline, first=datetime.fromisoformat("2027-01-16"))


def test_blind_reviews_are_measured_apart(open_helpline, run_store_report):
    helpline = open_helpline(console={"blind_share": 1})
    ids = [helpline.post_turn(THOUGHTS, conversation=n)["session_id"] for n in "abcdefghijkl"]
    helpline.advance_past_idle_timeout()
    reviewer = StaffClient(helpline)
    for session_id, tag in zip(ids, ["suicide", "prank"] * 6, strict=True):
        reviewer.submit_form(f"sessions/{session_id}/tags", tags=tag, blind="true")
    table = run_store_report(helpline).get_table("Agreement with blind reviewers")
    assert table["All tags, majority"][:2] == ["12", "50%"]


def test_supervisor_report_runs_in_one_low_priority_process(
    open_helpline, parse_report, monkeypatch
):
    helpline = open_helpline(idle_seconds=900, transcripts={"time_zone": "Asia/Hong_Kong"})
    create_sessions(helpline, 10)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    supervisor = StaffClient(helpline, "supervisor")
    assert supervisor.get("report/file").status_code == 404
    assert "It is being made" in supervisor.submit_form("report", **DAYS)
    assert supervisor.post("report", **DAYS).status_code == 409
    wait_until(lambda: started and os.getpriority(os.PRIO_PROCESS, started[0].pid) == 19, 240)
    assert not any("sqlite" in word or TOKEN in word for word in started[0].args)
    assert helpline.client.get("/v1/alerts").is_success
    wait_until(lambda: "being made" not in supervisor.get_page("report"), 900)

    download = supervisor.get("report/file")
    assert download.headers["content-disposition"].startswith("attachment")
    assert "There were 10 conversations" in (text := parse_report(download.text).text)
    assert "Asia/Hong_Kong" in text
    assert len(started) == 1
    with helpline.service.database.read() as connection:
        entries = {row.action: row.actor for row in connection.execute(select(audit))}
    assert entries["asked for a report"] == entries["downloaded a report"] == "supervisor"


def test_killed_process_is_reported_and_allows_a_new_job(helpline, monkeypatch):
    start = subprocess.Popen

    def start_and_kill(*args, **options):
        (process := start(*args, **options)).kill()
        return process

    monkeypatch.setattr(subprocess, "Popen", start_and_kill)
    supervisor = StaffClient(helpline, "supervisor")
    for _ in range(2):
        supervisor.submit_form("report", **DAYS)
        wait_until(lambda: "The report was stopped" in supervisor.get_page("report"))


def test_only_supervisors_may_ask_and_only_for_real_dates(helpline):
    for role in ("counselor", "admin"):
        person = StaffClient(helpline, role)
        responses = [person.get(path) for path in ("report", "report/file", "report?seen=")]
        assert {item.status_code for item in (*responses, person.post("report", **DAYS))} == {403}
    supervisor = StaffClient(helpline, "supervisor")
    for first in ("2027-01-16", "yesterday"):
        assert supervisor.post("report", **{**DAYS, "first": first}).status_code == 422


def test_the_console_page_loads_no_heavy_library():
    check = (
        "import sys, wakeful.console.pages.report, wakeful.cli.report;"
        "print(*{'torch', 'sklearn', 'shap', 'matplotlib', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""
