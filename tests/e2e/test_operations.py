"""Metrics, logs, stopping, and a machine with no network."""

import json
import subprocess
import threading

import httpx
from prometheus_client.parser import text_string_to_metric_families

from support.helpline import CALM, RISK
from support.loopback import TOKEN, find_free_port, wait_until
from support.processes import (
    WAKEFUL,
    build_environment,
    create_api_client,
    run_process,
    run_service,
)
from wakeful.access.tokens import Tokens
from wakeful.schemas.roles import Scope

TURN = {"conversation_id": "+15550100", "id": "m1", "role": "seeker", "text": RISK}


def get_metric_values(helpline):
    families = text_string_to_metric_families(helpline.client.get("/v1/metrics").text)
    return {
        (sample.name.removeprefix("wakeful_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_follow_the_work(helpline, crm):
    crm.build_response = lambda _: (503, {})
    for _ in range(2):
        helpline.post_turn(RISK, id="twice", conversation="+15550100")
    helpline.run_pending_jobs()
    helpline.post_turn(CALM)
    helpline.now += 0.5
    expected = {
        ("turns_stored_total",): 2,
        ("analysis_delay_seconds_count",): 1,
        ("backlog_sessions",): 1,
        ("backlog_age_seconds",): 0.5,
        ("open_sessions",): 2,
        ("unacknowledged_alerts",): 1,
        ("waiting_events", "crm"): 1,
        ("deliveries_total", "crm", "failed"): 1,
        ("dead_letters",): 0,
        ("store_up",): 1,
    }
    actual = get_metric_values(helpline)
    assert {key: actual.get(key) for key in expected} == expected
    assert "15550100" not in str(actual)
    helpline.run_sql("ALTER TABLE alerts RENAME TO away")
    assert get_metric_values(helpline)[("store_up",)] == 0


def test_metrics_need_a_token_which_can_be_limited_to_them(helpline):
    with helpline.service.database.write() as connection:
        token = Tokens(connection, "test", helpline.now).add_token("prometheus", Scope.METRICS)

    def get_status(path, token):
        return helpline.client.get(path, headers={"Authorization": f"Bearer {token}"}).status_code

    assert [get_status("/v1/metrics", candidate) for candidate in ("wrong", token)] == [401, 200]
    assert get_status("/v1/alerts", token) == 403


def test_sigterm_finishes_the_in_flight_delivery_and_logs_json(tmp_path, crm):
    port, release = find_free_port(), threading.Event()
    crm.build_response = lambda _: (204 if len(crm.requests) > 1 and release.wait(30) else 503, {})
    with run_service(tmp_path, port, crm, WAKEFUL_JSON_LOGS=1) as process:
        with create_api_client(port) as client:
            client.post("/v1/turns", json=TURN)
        wait_until(lambda: len(crm.requests) == 2)
        process.terminate()

        def has_stopped_listening():
            try:
                httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False, timeout=1)
            except httpx.TransportError:
                return True

        wait_until(has_stopped_listening)
        assert process.poll() is None
        release.set()
        process.wait(30)
    lines = [json.loads(line) for line in (tmp_path / "wakeful.log").read_text().splitlines()]
    [warning] = [line for line in lines if line["level"] != "INFO"]
    assert warning["event_id"] == crm.accepted[0]["id"]
    backup = [*WAKEFUL, "store", "backup", "copy.db"]
    output = subprocess.check_output(backup, cwd=tmp_path, env=build_environment(), text=True)
    assert "undelivered events: 0" in output


def test_prepared_bundle_serves_with_no_network_cache_or_temp_directory(run_cli, tmp_path):
    run_cli("prepare", "--out", "prepared")
    assert "not empty" in run_cli("prepare", "--out", "prepared", expect_failure=True)
    # Nothing can be made inside a file, even by root.
    unwritable_path, port = tmp_path / "prepared/risk/model.json/x", find_free_port()
    script = (
        "import sys, tempfile; from wakeful.cli.main import main;"
        "sys.modules.update(dict.fromkeys(['pkg_resources', 'torch', 'transformers']));"
        f"tempfile.tempdir = {str(unwritable_path)!r}; main()"
    )
    command = [WAKEFUL[0], "-c", script, "serve", "--port", str(port), "--models", "prepared"]
    variables = {
        "WAKEFUL_API_TOKEN": TOKEN,
        "WAKEFUL_CACHE_DIR": unwritable_path,
        "HF_HUB_OFFLINE": 1,
    }
    health_url = f"http://127.0.0.1:{port}/healthz"
    with (
        run_process(command, tmp_path, health_url, "wakeful", **variables),
        create_api_client(port) as client,
    ):
        client.post("/v1/turns", json={**TURN, "text": "我真的好想死，活着没有意思"})
        result = client.post("/v1/conversations/+15550100/close").json()
    assert (result["risk"]["level"], result["unassessed_count"]) == ("elevated", 0)
