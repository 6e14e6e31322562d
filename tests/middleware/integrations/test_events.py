import json
import subprocess
import sys

import httpx
import pytest
from jsonschema import Draft202012Validator

from support.helpline import QUESTION, RISK
from support.loopback import SECRET, find_free_port, wait_until
from support.outbox import count_pending_events, post_latest_session_action, run_retries
from support.processes import build_environment
from wakeful.cli.schema import print_schema
from wakeful.schemas.events import redact_event


@pytest.fixture
def validator(capsys):
    print_schema()
    printed = json.loads(capsys.readouterr().out)
    Draft202012Validator.check_schema(printed)
    return Draft202012Validator(printed)


@pytest.mark.parametrize("private", [False, True])
def test_real_events_fit_the_schema(open_helpline, crm, validator, private):
    included = {"include_text": private, "include_conversation_id": private}
    helpline = open_helpline(crm_settings=included)
    helpline.post_turn(QUESTION, role="counselor")
    helpline.post_turn("yeah")
    helpline.post_turn("my stepdad hits me when he is drunk")
    helpline.run_pending_jobs()
    helpline.advance_clock(helpline.settings.console.escalate_seconds + 1)
    helpline.post_turn(RISK, second=1)
    post_latest_session_action(helpline, "override", level="elevated", reason="we spoke")
    post_latest_session_action(helpline, "record/entries", kind="note", text="a", request_id="1")
    post_latest_session_action(helpline, "tags", tags=["suicide"], primary=["suicide"])
    kinds = set(validator.schema["$defs"]["EventType"]["enum"]) - {"early_warning.raised"}
    assert set(crm.list_event_types()) >= kinds
    for event in crm.accepted:
        validator.validate(event)
    event = crm.accepted[0]
    for wrong in ({"risk": {**event["data"]["risk"], "level": "high"}}, {"console_url": None}):
        assert not validator.is_valid({**event, "data": {**event["data"], **wrong}})


def test_an_early_warnings_word_paths_are_text():
    event = {"data": {"early_warning": {"score": 0.9, "paths": [["alone", "die"]]}}}
    assert redact_event(event, []) == {"data": {"early_warning": {"score": 0.9}}}
    assert redact_event(event, ["include_text"]) == event


def test_example_receiver_takes_a_signed_event_once(open_helpline):
    port = find_free_port()
    url = f"http://127.0.0.1:{port}"
    helpline = open_helpline(crm_settings={"url": url})
    session_id = helpline.post_turn(RISK)["session_id"]
    command = [sys.executable, "-m", "wakeful.demo.crm", str(port)]
    variables = build_environment(WAKEFUL_CRM_SECRET=SECRET)
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as receiver:
        try:
            while jobs := helpline.service.analysis.find_due_jobs([], 1):
                jobs[0].run()
            [again] = helpline.service.delivery.find_due_jobs([], 1)
            wait_until(lambda: run_retries(helpline, 1) or not count_pending_events(helpline), 120)
            # As after a kill between sending an event and recording that.
            helpline.service.delivery._send_event(*again.run.args)
            assert httpx.post(url, json={"type": "risk.raised"}, trust_env=False).status_code == 401
        finally:
            receiver.kill()
        lines = receiver.stdout.read().splitlines()
    link = f"http://127.0.0.1:8000/console/sessions/{session_id}"
    assert [line for line in lines if "risk.raised" in line] == [f"risk.raised imminent {link}"]
    assert sum(" 204" in line for line in lines) == 2
