"""Files written by a release must open without loss in later releases. Never modify the zips.

Each holds a database and a spool with model-written turns. 0.1.0 also holds a bundle, thinned to
stay small: it has no adapter, and most of its n-gram weights are zero.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from support.staff import StaffClient
from wakeful.store.backup import restore_backup
from wakeful.store.database import Database
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.heads.linear import Features
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY, Bundle
from wakeful_rasa.relay.conversations import ConversationRepository
from wakeful_rasa.relay.entries import TrackerEntry
from wakeful_rasa.relay.messages import OutboundMessage
from wakeful_rasa.spool import QueueName, Spool

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def release_directory(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "stored")
    return tmp_path / "stored"


@pytest.mark.parametrize("database_backend", ["sqlite", "postgresql"])
def test_database_keeps_every_row_and_resumes_analysis(
    release_directory, create_database, open_helpline, crm
):
    with closing(Database(url := create_database())) as target:
        counts = restore_backup(release_directory / "wakeful.db", target)
    with closing(sqlite3.connect(release_directory / "wakeful.db")) as old:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            [(count,)] = old.execute(f"SELECT count(*) FROM {table}")
            assert table == "alembic_version" or counts[table] == count > 0
    helpline = open_helpline(url)
    closed = helpline.get_result("closed")
    assert (closed["override"]["level"], closed["confirmed_tags"]) == ("elevated", ["suicide"])
    # Its "yes" was stored but not yet read, and answers a question that was.
    assert helpline.get_result("open")["risk"]["level"] == "elevated"
    helpline.advance_clock(31)
    assert crm.list_event_types().count("risk.raised") == 2
    helpline.run_sql("DELETE FROM access_rules")
    assert "The pills are gone" in StaffClient(helpline, name="new").get_page(
        f"sessions/{closed['session_id']}"
    )


def test_spool_keeps_its_turns_its_key_and_its_hand_off(release_directory):
    spool = Spool(release_directory / "spool")
    job = spool.list_jobs(QueueName.SERVICE)[0]
    assert (job.body["text"], job.conversation) == (
        "are you there",
        spool.hash_identifier("+15550100"),
    )
    assert spool.has_seen("SM1")
    assert ConversationRepository(spool).get(job.conversation).status == "human"
    assert all(TrackerEntry(**job.body).id for job in spool.list_jobs(QueueName.BOT))
    replies = [OutboundMessage(**job.body["message"]) for job in spool.list_jobs(QueueName.SEEKER)]
    assert all(reply.text for reply in replies)


@pytest.mark.parametrize("release_directory", ARCHIVES[:1], indirect=True, ids=["0.1.0"])
def test_bundle_opens_whole_and_scores_as_it_did(release_directory):
    bundle = Bundle.load(release_directory / "bundle")
    stored = {path.name: path for path in (release_directory / "bundle").iterdir()}
    assert bundle.directories == {"detector": STARTER_DIRECTORY / "detector"} | stored
    text, vector = "so tired of it all", np.array([bundle.encoder.metadata.probe])
    features = Features.from_encoded(text, Encoded([(0, len(text))], vector, True))
    for component, logits in json.loads((release_directory / "logits.json").read_text()).items():
        assert getattr(bundle, component).head.compute_logits(features)[0] == pytest.approx(
            logits, abs=1e-4
        )
