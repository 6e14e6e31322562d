import json

import numpy as np
import pytest
from sklearn import metrics as reference

from support.helpline import CALM, RISK, THOUGHTS
from support.processes import ROOT
from wakeful.schemas.result import Confirmation
from wakeful.settings.root import TagSettings
from wakeful.store.export import iter_stored_conversations
from wakeful.store.tables.sessions import sessions
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.evaluation.metrics import Predictions, compute_sample_metrics
from wakeful_models.tags.model import ABUSE_TAGS, RISK_TAGS

WHEN = ["today", "again", "this week", "since monday", "lately", "at the moment", "now", "still"]
TOPICS = {
    "Housing": ["my landlord is evicting me", "I have nowhere to sleep", "the rent is overdue"],
    "Gambling": ["I lost it all at the casino", "I keep betting online", "poker took my savings"],
    "grief": ["my mother died", "I miss my late husband", "the funeral keeps coming back"],
}
TAGGED = [
    (f"{t} {w}", {"tags": [tag]}) for tag, texts in TOPICS.items() for t in texts for w in WHEN
]


def build_risk_rows(text, level):
    return [(f"{text} {when}", {"risk": level}) for when in WHEN]


def get_suggested_tags(result):
    return {tag["tag"] for tag in result["tags"] if tag["suggested"]}


def test_helplines_own_tags_and_slang_are_learnt_into_one_bundle(run_cli, transcript, results):
    texts = ["we got an eviction notice", "I bet my wages on horses", "the grey door calls", RISK]
    texts.append("my dad punched me again and I have bruises")
    assert results(texts)[2]["risk"]["level"] == "no_signal"

    run_cli("train", "tags", transcript(*TAGGED), "--out", "ours")
    slang = ["the grey door is calling", "I stand at the grey door", "thinking of the grey door"]
    rows = [row for text in slang for row in build_risk_rows(text, "elevated")]
    rows += [(text, {"risk": "no_signal"}) for text, _ in TAGGED]
    run_cli("train", "risk", transcript(*rows), "--out", "ours")

    housing, gambling, slangy, plain, abuse = results(texts, "--models", "ours")
    assert {tag["tag"] for tag in housing["tags"]} == {*TOPICS, *RISK_TAGS, *ABUSE_TAGS}
    assert "suicide" in get_suggested_tags(plain)
    assert "abuse_physical" in get_suggested_tags(abuse)
    assert (get_suggested_tags(housing), get_suggested_tags(gambling)) == (
        {"Housing"},
        {"Gambling"},
    )
    assert (slangy["risk"]["level"], plain["risk"]["level"]) == ("elevated", "imminent")


def test_default_tags_are_renamed_and_merged_without_training(results, tmp_path):
    names = {"suicide": "Suicidality", "self_harm": "Suicidality", "grief": "Bereavement"}
    (tmp_path / "ours.yml").write_text(json.dumps({"tags": {"names": names}}))
    texts = [RISK, "my mother died last week and I miss her so much"]
    at_risk, bereaved = results(texts, "--config", "ours.yml")
    tags = [item["tag"] for item in at_risk["tags"]]
    assert sorted(tags) == sorted({*DEFAULT_TAGS, *names.values()} - set(names))
    assert "Suicidality" in get_suggested_tags(at_risk)
    assert "Bereavement" in get_suggested_tags(bereaved)
    [explained] = results(texts[1:], "--config", "ours.yml", command="explain")
    assert next(item for item in explained["tags"] if item["tag"] == "Bereavement")["keywords"]


def test_mapping_of_an_unknown_tag_is_refused(run_cli, transcript, tmp_path):
    (tmp_path / "ours.yml").write_text("tags: {names: {suicid: Suicidality}}")
    arguments = ("analyze", transcript((CALM, None)), "--out", "a.jsonl", "--config", "ours.yml")
    assert "tags.names: the models have no tag suicid" in run_cli(*arguments, expect_failure=True)


@pytest.mark.parametrize(
    ("command", "rows", "expected"),
    [
        ("train risk", build_risk_rows(CALM, "no_signal"), "too few examples"),
        ("train risk", build_risk_rows(CALM, "no_signal") * 3, "Both classes"),
        ("train risk", build_risk_rows(CALM, "high") * 3, "line 1: labels.risk is 'high'"),
        ("train tags", TAGGED[:24], "only one class"),
        ("train tags", [*TAGGED, (CALM, {"tags": ["Housng"]})], "'Housng'"),
        ("train tags", [*TAGGED, (CALM, {"tags": "grief"})], "line 73: labels.tags must be a list"),
        ("train tags", [("", labels) for _, labels in TAGGED], "seeker's text"),
        ("evaluate tags", TAGGED, "line 1: the models have no tag 'Housing'"),
        ("evaluate risk", build_risk_rows(THOUGHTS, "elevated") * 2, "Both classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_data_gets_a_clear_error(run_cli, transcript, command, rows, expected):
    out = ["--out", "ours"] if command.startswith("train") else []
    assert expected in run_cli(*command.split(), transcript(*rows), *out, expect_failure=True)


def test_risk_report_counts_misses_and_false_alerts(run_cli, transcript):
    rows = build_risk_rows(THOUGHTS, "elevated") + build_risk_rows(CALM, "no_signal")
    rows += [(CALM, {"risk": "elevated"})] * 3 + [(THOUGHTS, {"risk": "No_Signal"})]
    report = json.loads(run_cli("evaluate", "risk", transcript(*rows), "--json"))
    assert [row["system"] for row in report["rows"][:3]] == ["wakeful", "keywords", "tf-idf"]
    actual = report["rows"][0]["metrics"]
    assert (actual["misses_per_100"]["value"], actual["false_alerts_per_100"]["value"]) == (15, 5)
    assert (
        actual["recall"]["low"]
        < actual["recall"]["value"]
        == round(8 / 11, 4)
        < actual["recall"]["high"]
    )
    assert {"language en", "priority low"} <= {row["group"] for row in report["rows"]}


@pytest.mark.parametrize(
    ("task", "file", "expected"),
    [("tags", "risk.jsonl", "self_harm"), ("departure", "departure.jsonl", "lookalike")],
)
def test_reports_print_as_tables(run_cli, tmp_path, task, file, expected):
    lines = (ROOT / "models/examples/tuning" / file).read_bytes().splitlines(keepends=True)
    (tmp_path / file).write_bytes(b"".join(lines[:60]))
    assert expected in run_cli("evaluate", task, file)


def test_sample_metrics_equal_scikit_learns():
    rng = np.random.default_rng(0)
    y_true, scores = rng.random((50, 4)) < 0.4, rng.random((50, 4)).round(1)
    actual = compute_sample_metrics(Predictions(y_true, scores > 0.5, scores))
    f1 = reference.f1_score(y_true, scores > 0.5, average="samples", zero_division=1)
    assert actual["f1"] == pytest.approx(f1)
    assert actual["exact_accuracy"] == pytest.approx(reference.accuracy_score(y_true, scores > 0.5))
    assert actual["auroc"] == pytest.approx(reference.roc_auc_score(y_true, scores))


def test_confirmed_tag_that_is_mapped_from_suicide_gives_a_risk_label(helpline):
    helpline.post_turn(RISK)
    helpline.advance_past_idle_timeout()
    confirmation = Confirmation(by="counselor", tags=["Suicidality"], primary=[])
    database = helpline.service.database
    with database.write() as connection:
        connection.execute(sessions.update().values(confirmation=confirmation.model_dump_json()))
    unmapped, mapped = (
        next(iter_stored_conversations(database, TagSettings(names=names).risk_tags)).labels
        for names in ({}, {"suicide": "Suicidality"})
    )
    assert (unmapped.get("risk"), mapped["risk"]) == (None, "imminent")
