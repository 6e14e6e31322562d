import json
import sqlite3
import threading
import time
from contextlib import ExitStack, closing

import pytest

from support.chatwoot import Chatwoot
from support.crms import ChatWebhooks, CiviCrm, Salesforce
from support.helpline import RISK
from support.loopback import SECRET, TOKEN, find_free_port, wait_until
from support.stub_server import load_example_destination
from support.twilio_conversations import Conversations
from wakeful.api.app import create_app
from wakeful.api.server import create_listening_socket, create_server
from wakeful.checks.run import CHECKS
from wakeful.cli.check import check_deployment
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError


@pytest.fixture
def start_stub():
    with ExitStack() as stack:
        yield lambda kind: stack.enter_context(kind())


@pytest.fixture
def run_check(tmp_path, capsys, analyzer, monkeypatch):
    """Return the output lines with `status`, asserting that only a failure raises."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("wakeful.checks.installation.Analyzer", lambda _: analyzer)

    def run(status="FAILED", test_alert=True, **settings):
        (tmp_path / "w.yml").write_text(json.dumps({"api_token": TOKEN, **settings}))
        try:
            check_deployment(tmp_path / "w.yml", None, test_alert)
            is_error = False
        except WakefulError:
            is_error = True
        lines = capsys.readouterr().out.splitlines()
        assert is_error == any(line.startswith("FAILED") for line in lines)
        return [line.removeprefix(status).strip() for line in lines if line.startswith(status)]

    return run


def contains_line(lines, *parts):
    return any(all(part in line for part in parts) for line in lines)


@pytest.fixture
def service_launcher(analyzer):
    """The settings need the address before the service starts."""
    with create_listening_socket("127.0.0.1", 0) as listener, ExitStack() as stack:

        def run(values):
            server = create_server(create_app(Service(Settings(**values), analyzer), TOKEN))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            wait_until(lambda: server.started)

        yield f"http://127.0.0.1:{listener.getsockname()[1]}", run


def test_whole_deployment_passes_and_keeps_no_fake_session(
    run_check, start_stub, service_launcher, crm, tmp_path
):
    kinds = (Salesforce, CiviCrm, ChatWebhooks, Chatwoot, Conversations)
    (salesforce, civicrm, rooms, chatwoot, twilio), (url, start_service) = (
        map(start_stub, kinds),
        service_launcher,
    )
    chatwoot.clock = time.time
    conversation = chatwoot.get_conversation()
    destinations = {
        "sf": salesforce.build_settings(),
        "civi": civicrm.build_settings(events=["session.closed"]),
        "room": rooms.build_settings("slack"),
        "notes": load_example_destination(
            "chatwoot.yml", "notes", **chatwoot.build_account_settings()
        ),
    }
    values = {
        "database_url": f"sqlite:///{tmp_path}/w.db",
        "public_url": url,
        "crm": {"url": crm.url, "secret": SECRET, "destinations": destinations},
        "listeners": {**chatwoot.build_listener_settings(), **twilio.build_listener_settings()},
    }
    start_service(values)
    passed = run_check("ok", **values)
    assert run_check(**values) == []
    assert sum("took it" in line for line in passed) == 5
    assert sum("accepts a signed request" in line for line in passed) == 2
    assert crm.list_event_types()[:2] == ["risk.raised", "alert.escalated"]
    assert {(e["data"]["test"], e["data"]["session_id"]) for e in crm.accepted} == {
        (True, "wakeful-test")
    }
    assert list(salesforce.records) == ["wakeful-test"]
    assert [row["subject"][:4] for row in civicrm.activities] == ["TEST"]
    assert "TEST, no action needed" in rooms.slack[0]
    assert "TEST, no action needed" in chatwoot.notes[0]["content"]
    assert (conversation["labels"], conversation["priority"]) == ([], None)
    with closing(sqlite3.connect(tmp_path / "w.db")) as store:
        assert store.execute("SELECT count(*) FROM sessions").fetchone() == (0,)

    changed = {
        **chatwoot.build_listener_settings(secret="new", inboxes=[9]),
        **twilio.build_listener_settings(auth_token="x"),
    }
    failures = run_check(test_alert=False, **{**values, "listeners": changed})
    assert contains_line(failures, "listener chatwoot", "cannot see the inbox 9")
    assert contains_line(failures, "listener twilio", "HTTP 401", "credentials")
    assert sum("HTTP 403. Restart the service" in line for line in failures) == 2


def test_five_variables_alone_pass_and_no_database_is_made(run_cli, crm, monkeypatch, tmp_path):
    for name, value in {"API_TOKEN": TOKEN, "CRM_URL": crm.url, "CRM_SECRET": SECRET}.items():
        monkeypatch.setenv(f"WAKEFUL_{name}", value)
    assert "Failures: 0" in run_cli("check")
    assert (len(crm.accepted), list(tmp_path.iterdir())) == (2, [])
    monkeypatch.delenv("WAKEFUL_CRM_URL")
    assert "Fix each FAILED line" in run_cli("check", "--no-test-alert", expect_failure=True)


def test_it_fails_if_nobody_would_receive_an_escalation(run_check, start_stub):
    salesforce = start_stub(Salesforce)
    [failure] = run_check(
        test_alert=False, crm={"destinations": {"sf": salesforce.build_settings()}}
    )
    assert "No destination takes alert.escalated" in failure
    assert salesforce.records == {}


def test_each_destinations_fault_comes_with_its_remedy(run_check, start_stub):
    salesforce, civicrm, rooms, chatwoot = map(
        start_stub, (Salesforce, CiviCrm, ChatWebhooks, Chatwoot)
    )
    del salesforce.fields["Ending__c"]
    salesforce.fields["Confirmed_Tags__c"].remove("Abuse")
    civicrm.fields.remove("Helpline.ending")
    civicrm.may_view = False
    destinations = {
        "sf": salesforce.build_settings(),
        "locked": salesforce.build_settings(client_secret="hunter2"),
        "civi": civicrm.build_settings(tags={"suicde": "Suicide"}),
        "room": rooms.build_settings("slack", url=f"{rooms.url}/hunter2"),
        "notes": chatwoot.build_account_settings(kind="chatwoot", labels={"grief": "loss"}),
    }
    crm = {
        "url": f"http://127.0.0.1:{find_free_port()}",
        "secret": SECRET,
        "destinations": destinations,
    }
    failures = run_check(crm=crm, listeners=chatwoot.build_listener_settings(api_token="hunter2"))
    for expected in [
        ("destination sf", "Add Ending__c"),
        ("destination sf", "picklist Confirmed_Tags__c", "Abuse"),
        ("destination locked", "Check client_id and client_secret"),
        ("destination civi", "no activity field Helpline.ending"),
        ("destination civi", "no tag suicde"),
        ("civi did not take it", "may not view"),
        ("room did not take it", "HTTP 404", "Check the address"),
        ("destination notes", "Create the label loss"),
        ("crm did not take it", "ConnectError", "firewall"),
        ("listener chatwoot", "underscores_in_headers"),
    ]:
        assert contains_line(failures, *expected), expected
    assert not contains_line(failures, "hunter2")


def test_all_failures_are_reported_in_one_run(run_check, analyzer, tmp_path, monkeypatch):
    (tmp_path / "w.db").write_text("These are my notes, not a database." * 40)
    monkeypatch.setattr(analyzer, "run_health_probe", lambda: False)
    monkeypatch.setitem(CHECKS, "added", lambda deployment: 1 / 0)
    url = f"http://127.0.0.1:{find_free_port()}"
    failures = run_check(api_token="", database_url=f"sqlite:///{tmp_path}/w.db", public_url=url)
    subjects = {line.partition(":")[0] for line in failures}
    assert subjects >= {"settings", "store", "models", "service", "escalation", "added"}


def test_stranded_events_are_shown_and_can_be_discarded(run_check, run_cli, helpline, monkeypatch):
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    helpline.crm.build_response = lambda event: (401, {})
    helpline.post_turn(RISK)
    helpline.run_pending_jobs()
    crm = {"url": helpline.crm.url, "secret": SECRET}
    assert contains_line(run_check("warning", False, crm=crm), "waiting for crm: 1", "HTTP 401")
    assert "still in" in run_cli(
        "dead-letters", "discard", "crm", "--config", "w.yml", expect_failure=True
    )
    assert contains_line(run_check("warning", False), "not in the settings", "discard crm")
    assert "Deleted: 1" in run_cli("dead-letters", "discard", "crm")
    assert contains_line(run_check("ok", False), "No event is stuck")
