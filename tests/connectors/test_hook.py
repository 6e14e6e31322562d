"""The tracker hook and the broker, for a helpline that keeps its own channels."""

import subprocess

import pytest

from support.helpline import CALM, QUESTION, RISK
from support.loopback import TOKEN, Receiver, find_free_port, wait_until
from support.processes import ROOT, build_environment
from support.providers import TIMEOUT_SECONDS, TwilioSeeker
from support.rasa_stack import RASA_BIN, RASA_VARIABLES, build_rasa_command

SCENARIOS = [
    "each_turn_is_spooled_once",
    "errors_stay_away_from_rasa",
    "any_store_and_the_broker_give_the_same_turns",
    "erasure_deletes_only_trackers_that_began_before_it",
    "mistakes_are_refused",
]


def run(command, directory, **variables):
    options = {"capture_output": True, "text": True, "timeout": 2 * TIMEOUT_SECONDS}
    return subprocess.run(
        command, cwd=directory, env=build_environment(**variables, **RASA_VARIABLES), **options
    )


def test_conversation_on_a_stock_channel_reaches_the_crm(stack):
    seeker = TwilioSeeker(stack)

    def send_text(text):
        body = {"sender": seeker.sender_id, "message": text}
        return stack.rasa.post("/webhooks/rest/webhook", json=body).raise_for_status().json()

    def record(*events):
        path = f"/conversations/{seeker.sender_id}/tracker/events"
        stack.rasa.post(path, json=events).raise_for_status()

    assert "counselor" in send_text(CALM)[0]["text"]
    record({"event": "slot", "name": "external_ref", "value": "case-7"}, {"event": "pause"})
    record({"event": "agent", "text": QUESTION})
    assert send_text("yes") == []
    record({"event": "bot", "text": "You are in the queue."})
    record({"event": "bot", "text": "I am here.", "metadata": {"counselor": "night-1"}})
    send_text("/restart")
    send_text(RISK)

    result = seeker.get_result()
    assert (result["risk"]["level"], result["channel"]) == ("imminent", "rest")
    assert wait_until(seeker.list_alerts, TIMEOUT_SECONDS)[0]["external_ref"] == "case-7"
    assert seeker.list_turns("seeker") == [CALM, "yes", "/restart", RISK]
    assert seeker.list_turns("counselor") == [QUESTION, "I am here."]
    assert "You are in the queue." in seeker.list_turns("bot")
    for path in stack.directory.glob("wakeful.db*"):
        assert seeker.phone.encode() not in path.read_bytes()


@pytest.fixture(scope="module")
def inside_rasa(model, tmp_path_factory):
    script = [RASA_BIN / "python", ROOT / "tests/connectors/inside_rasa.py", model, *SCENARIOS]
    with Receiver() as service:
        service.build_response = lambda turn: (503, {})
        directory = tmp_path_factory.mktemp("inside")
        return run(script, directory, WAKEFUL_URL=service.url, WAKEFUL_API_TOKEN=TOKEN)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_inside_rasa(inside_rasa, scenario):
    assert f"passed {scenario}" in inside_rasa.stdout, inside_rasa.stderr


def test_failures_are_logged_without_their_text(inside_rasa):
    assert "could not capture" in inside_rasa.stderr
    assert "is unreachable at start-up" in inside_rasa.stderr
    assert "private words" not in inside_rasa.stderr


@pytest.mark.parametrize(
    ("store", "expected"),
    [("WakefulTrackerStore", "WAKEFUL_API_TOKEN"), ("WakefulStore", "need its tracker store")],
)
def test_rasa_does_not_start_with_a_misconfigured_plugin(model, tmp_path, store, expected):
    endpoints, credentials = tmp_path / "endpoints.yml", tmp_path / "credentials.yml"
    endpoints.write_text(f"tracker_store:\n  type: wakeful_rasa.tracker_store.{store}\n")
    credentials.write_text("wakeful_rasa.channels.web.WebChannel:\n")
    done = run(build_rasa_command(model, find_free_port(), credentials, endpoints), tmp_path)
    assert done.returncode != 0
    assert expected in done.stdout + done.stderr
