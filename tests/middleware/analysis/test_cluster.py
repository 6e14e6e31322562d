"""Batch analysis on a real Dask scheduler with two worker processes, over TLS on loopback."""

import copy
import inspect
import os
import re
import signal

import dask
import pytest
from distributed import Client, LocalCluster, Security

from support.helpline import CALM, RISK
from support.loopback import find_free_port
from wakeful.analysis import batch, cluster, dask_preload
from wakeful.analysis.analyzer import ANALYSIS_SETTINGS, Analyzer
from wakeful.analysis.files import analyze_file
from wakeful.analysis.source_summary import build_file_result
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.transcripts.source import Source, SourceRecord

CHATS = [
    Conversation(
        id=n, turns=[{"role": "seeker", "text": CALM if n % 9 else RISK}], columns={"n": "1"}
    )
    for n in range(40)
]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """Yield a client, with the TLS credentials in Dask's configuration as the docs describe."""
    security, directory = Security.temporary(), tmp_path_factory.mktemp("tls")
    (certificate := directory / "cert.pem").write_text(security.tls_ca_file)
    (key := directory / "key.pem").write_text(security.tls_client_key)
    tls = {"ca-file": str(certificate), "client.cert": str(certificate), "client.key": str(key)}
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    options["preload"] = [dask_preload.__name__]
    dask_preload.dask_setup()
    with (
        LocalCluster(n_workers=2, security=security, memory_limit=0, **options) as local,
        Client(local, set_as_default=False) as client,
        dask.config.set({f"distributed.comm.tls.{name}": value for name, value in tls.items()}),
    ):
        yield client


def test_results_and_order_survive_a_killed_worker_and_an_interruption(
    scheduler, analyzer, tmp_path, monkeypatch
):
    monkeypatch.setattr(batch, "_CHUNK_CONVERSATIONS", 1)
    read_ids, rendered_ids, hooks = [], [], {}

    def read_records():
        read_ids.clear()
        for chat in CHATS:
            read_ids.append(chat.id)
            yield SourceRecord(chat.id, chat)

    def render(analyzed):
        hooks.pop(analyzed.result.id, lambda: None)()
        rendered_ids.append(analyzed.result.id)
        return build_file_result(analyzer, analyzed).model_dump_json()

    def run(name):
        rendered_ids.clear()
        analyze_file(analyzer, Source("chats", read_records), tmp_path / name, render, "run")
        return (tmp_path / name).read_bytes()

    def kill_worker():
        assert len(read_ids) < len(CHATS) / 2, "The input must be read only a few chunks ahead."
        pids = scheduler.run(os.getpid)
        assert len(pids) == 2
        holders = scheduler.has_what() | {w: t for w, t in scheduler.processing().items() if t}
        os.kill(pids[max(holders, key=lambda worker: len(holders[worker]))], signal.SIGKILL)

    def interrupt():
        raise KeyboardInterrupt

    expected = run("local.jsonl")
    hooks |= {"3": kill_worker, "25": interrupt}
    monkeypatch.setattr(analyzer.turn_pipeline, "encode", pytest.fail)
    with cluster.use_cluster(None, scheduler.scheduler.address):
        with pytest.raises(KeyboardInterrupt):
            run("cluster.jsonl")
        assert run("cluster.jsonl") == expected
    assert rendered_ids == [chat.id for chat in CHATS[25:]]


def test_worker_error_names_the_cause(scheduler, analyzer, tmp_path):
    misconfigured = copy.copy(analyzer)
    misconfigured.settings = analyzer.settings.model_copy(update={"models": tmp_path})
    with (
        cluster.use_cluster(None, scheduler.scheduler.address),
        pytest.raises(WakefulError, match=r"On a Dask worker: .* is not a model bundle"),
    ):
        list(batch.analyze_conversations(misconfigured, CHATS[:1]))


def test_worker_rejects_a_different_bundle_and_logs_no_text(analyzer, monkeypatch):
    monkeypatch.setattr(cluster, "Analyzer", lambda _: analyzer)
    task = cluster._Task("{}", "another fingerprint", CHATS)
    with pytest.raises(WakefulError, match="differ from this machine's"):
        cluster._run_task(task)
    assert RISK not in repr(task)


def test_unreachable_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_TIMEOUT_SECONDS", 0.2)
    address = f"tcp://127.0.0.1:{find_free_port()}"
    with (
        pytest.raises(WakefulError, match=f"--scheduler {address}"),
        cluster.use_cluster(None, address),
    ):
        pass


def test_workers_receive_every_setting_that_the_analyzer_reads():
    assert set(re.findall(r"\bsettings\.(\w+)", inspect.getsource(Analyzer))) == ANALYSIS_SETTINGS
