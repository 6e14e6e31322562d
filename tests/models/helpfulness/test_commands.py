import json

import pytest

from wakeful.cli import helpfulness as commands
from wakeful_models.core.errors import WakefulError
from wakeful_models.training.helpfulness.regressors import REGRESSORS
from wakeful_models.transcripts.location import TranscriptLocation

FRENCH = "Je me sens très seule depuis mon divorce et je ne dors plus"


@pytest.fixture
def chats(tmp_path, write_chats):
    return TranscriptLocation.parse(write_chats(tmp_path / "new.jsonl", 25, seed=1))


def rewrite_chats(path, change):
    chats = [json.loads(line) for line in path.read_text().splitlines()]
    for number, chat in enumerate(chats):
        change(number, chat)
    path.write_text("".join(json.dumps(chat) + "\n" for chat in chats))


def translate_first(count):
    return lambda number, chat: number < count and chat["turns"][0].update(text=FRENCH)


def set_labels(label):
    return lambda number, chat: chat["labels"].update(helpfulness=label(number))


def test_card_gives_the_comparisons_and_credits_the_dictionary(bundle, model):
    card = (bundle / "helpfulness/README.md").read_text("utf-8")
    for row in (*REGRESSORS, "Constant", "Length alone", "empathy", "counselor"):
        assert f"| {row} |" in card
    assert "`ours.dic`" in card
    assert "no better than length" not in card
    assert "counselor.liwc_weather" in {cue.name for cue in model.cues}


def test_evaluation_sets_the_model_beside_baselines_and_regressors(bundle, chats, capsys):
    rewrite_chats(chats.path, translate_first(2))
    commands.evaluate_model(chats, models=bundle, as_json=True)
    report = json.loads(capsys.readouterr().out)
    rows = {row["system"]: row["metrics"] for row in report["rows"]}
    assert set(rows) == {"wakeful", "constant", "length alone", *REGRESSORS}
    assert rows["wakeful"]["spearman"]["value"] > 0.9 > rows["length alone"]["spearman"]["value"]
    assert rows["wakeful"]["mae"]["value"] < rows["constant"]["mae"]["value"] / 2
    assert {row["count"] for row in report["rows"]} == {23}
    assert report["notes"][0].startswith("Left out, 2: The word lists do not cover")


def test_coach_explains_each_conversation_and_sums_up(bundle, chats, tmp_path, capsys):
    rewrite_chats(chats.path, translate_first(1))
    commands.coach_counselors(chats, tmp_path / "out.jsonl", replies=True, models=bundle)
    written = (tmp_path / "out.jsonl").read_text("utf-8")
    french, *rated = map(json.loads, written.splitlines())
    assert (french["helpfulness"], "fr" in french["unavailable"]) == (None, True)
    assert rated[3]["helpfulness"]["styles"]["empathy"] > 0
    assert rated[3]["replies"][0]["helpfulness"] == rated[3]["helpfulness"]
    assert "this week" not in written
    printed = capsys.readouterr().out
    assert "24 conversations" in printed
    assert "empathy" in printed


def test_coach_says_so_when_nothing_can_be_rated(bundle, chats, tmp_path, capsys):
    rewrite_chats(chats.path, translate_first(25))
    commands.coach_counselors(chats, tmp_path / "out.jsonl", models=bundle)
    assert "No conversation could be rated" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (set_labels(lambda n: n if n < 19 else None), "too few examples. 19"),
        (set_labels(lambda n: int(n < 4)), "one-sided. 21 of 25"),
        (set_labels(lambda n: "very" if n == 2 else n), "line 3: labels.helpfulness must be a num"),
        (set_labels(lambda n: float("nan")), "line 1: labels.helpfulness must be a number"),
        (set_labels(lambda n: [n]), "line 1: labels.helpfulness must be a number"),
        (translate_first(12), "13 conversations can be used.*Left out, 12: .* language, fr"),
        (lambda _, chat: chat["turns"].pop(), "0 conversations can be used.*a counselor"),
    ],
)
def test_training_refuses_data_that_cannot_teach(chats, tmp_path, change, problem):
    rewrite_chats(chats.path, change)
    with pytest.raises(WakefulError, match=problem):
        commands.train_model(chats, tmp_path / "out")
    assert not (tmp_path / "out/helpfulness").exists()
