import json

import pytest

from support.helpline import CALM, RISK, THOUGHTS
from wakeful_models.pipeline.turn_pipeline import TurnPipeline

TEXTS = [RISK, CALM, THOUGHTS, "我最近压力很大。" * 30]


@pytest.fixture
def call_counts(monkeypatch, analyzer):
    """Counts the encoder's batches and the analysed turns."""
    counts = {"_run_batch": 0, "process_turn": 0}

    def count_calls(owner, name):
        original = getattr(owner, name)

        def call_original(*arguments, **options):
            counts[name] += 1
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, call_original)

    count_calls(analyzer.turn_pipeline.encoder._network, "_run_batch")
    count_calls(TurnPipeline, "process_turn")
    return counts


def test_second_run_gives_the_same_results_without_any_model(results, call_counts, tmp_path):
    expected = results(TEXTS)
    assert results(TEXTS, "--cache", "cache") == expected
    counts_before = dict(call_counts)
    assert results(TEXTS, "--cache", "cache") == expected
    assert call_counts == counts_before
    paths = [tmp_path / "cache", *(tmp_path / "cache").iterdir()]
    assert [path.stat().st_mode & 0o077 for path in paths] == [0, 0]


def test_only_changed_conversations_are_analysed_again(results, call_counts):
    results(TEXTS, "--cache", "cache")
    changed, turn_count = [RISK, THOUGHTS, *TEXTS[2:]], call_counts["process_turn"]
    actual = results(changed, "--cache", "cache")
    assert call_counts["process_turn"] == turn_count + 1
    assert actual == results(changed)


def test_other_settings_reuse_the_vectors_but_not_the_results(results, call_counts, tmp_path):
    results(TEXTS, "--cache", "cache")
    batch_count = call_counts["_run_batch"]
    (tmp_path / "other.yml").write_text(json.dumps({"tags": {"names": {"grief": "Loss"}}}))
    [first, *_] = results(TEXTS, "--cache", "cache", "--config", "other.yml")
    assert "Loss" in {item["tag"] for item in first["tags"]}
    assert call_counts["_run_batch"] == batch_count


def test_damaged_cache_and_the_store_are_refused(run_cli, results, tmp_path):
    results([CALM], "--cache", "cache")
    [path] = (tmp_path / "cache").iterdir()
    path.write_bytes(b"not a database" * 20)
    for file, expected in (("new.jsonl", "delete the file"), ("store", "retention")):
        arguments = ("evaluate", "risk", file, "--sweep", "--cache", "cache")
        assert expected in run_cli(*arguments, expect_failure=True)
