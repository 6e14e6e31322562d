import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from safetensors.numpy import load_file, save_file

from wakeful_models.core.errors import WakefulError
from wakeful_models.heads.predictor import SessionContext
from wakeful_models.helpfulness.coaching import Coach
from wakeful_models.helpfulness.model import HelpfulnessModel, HoldoutResult
from wakeful_models.helpfulness.overview import Summary

QUESTION = "I am feeling very sad about my job and I do not know what to do"
WARM = "That hurts. What a painful loss. It is frightening. So much sadness and grief."
COLD = "See page two. Check the website. Offices open at nine. There is a form for that."


@pytest.fixture(scope="module")
def coach(model, segmenter):
    return Coach(model, segmenter)


def rate_turns(model, turns, segmenter, language="en"):
    return model.predict(None, SessionContext(segmenter, turns, language))


def test_trained_model_prefers_what_its_labels_did(analyze_texts, trained):
    warm, cold = (
        analyze_texts(QUESTION, text, by=trained).result.helpfulness for text in (WARM, COLD)
    )
    assert 4 >= warm.score > 3 > 1 > cold.score >= 0
    assert (warm.starter, warm.caveat) == (False, None)


def test_bots_turns_count_for_nothing(analyze_texts, model, segmenter):
    plain, with_bot = analyze_texts(QUESTION, COLD), analyze_texts(QUESTION, COLD, ("bot", WARM))
    assert rate_turns(model, plain.turns, segmenter) == rate_turns(model, with_bot.turns, segmenter)


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ([QUESTION], "both the seeker and a counselor"),
        ([QUESTION, ("bot", WARM)], "both the seeker and a counselor"),
        ([QUESTION, "🙂 ..."], "both the seeker and a counselor"),
        (["Je me sens très seule depuis mon divorce", "Je vous écoute"], "its language, fr"),
    ],
)
def test_what_cannot_be_rated_is_null_with_a_reason(analyze_texts, trained, texts, reason):
    result = analyze_texts(*texts, by=trained).result
    assert result.helpfulness is None
    assert reason in result.unavailable["helpfulness"]


def test_turn_that_the_encoder_failed_on_gives_no_rating(analyze_texts, model, segmenter):
    *turns, last = analyze_texts(QUESTION, COLD, QUESTION, WARM).turns
    assert (
        "not be read" in rate_turns(model, [*turns, replace(last, encoded=None)], segmenter).reason
    )


def test_counselors_language_decides_where_the_seeker_says_too_little(
    analyze_texts, model, segmenter
):
    assert rate_turns(model, analyze_texts("ok", WARM).turns, segmenter, None).score > 2
    dutch = analyze_texts("ok", "Wat goed dat je contact met ons opneemt, vertel maar").turns
    assert "its language, nl" in rate_turns(model, dutch, segmenter, None).reason


def test_rating_says_how_the_conversation_is_unlike_the_training(analyze_texts, trained):
    session = analyze_texts(QUESTION, WARM, "yes it is", COLD, by=trained).result
    chinese = analyze_texts("我最近工作压力很大，晚上睡不着", "听起来你很难过", by=trained).result
    assert "whole sessions" in session.helpfulness.caveat
    assert "this language (zh)" in chinese.helpfulness.caveat


@pytest.mark.parametrize(
    ("trial", "rates"),
    [
        (None, False),
        (HoldoutResult(model=0.19, length_alone=0.2), False),
        (HoldoutResult(model=0.3, length_alone=0.2), True),
    ],
)
def test_starter_rates_only_if_it_beat_length_alone(analyze_texts, model, segmenter, trial, rates):
    metadata = model.metadata.model_copy(update={"starter": True, "trial": trial})
    turns = analyze_texts(QUESTION, WARM).turns
    rating = rate_turns(replace(model, metadata=metadata), turns, segmenter)
    assert rating.starter if rates else "length alone" in rating.reason


def test_shap_values_add_up_to_the_score_however_they_are_grouped(analyze_texts, coach, trained):
    analysis = analyze_texts(QUESTION, "That hurts. See page two. It is frightening.", by=trained)
    explained = coach.explain(analysis.turns, "en")
    assert explained.score == analysis.result.helpfulness.score
    for sums in (explained.shap, explained.by_source, explained.by_type):
        assert explained.base + sum(sums.values()) == pytest.approx(explained.score, abs=2e-3)


def test_each_reply_is_explained_with_only_what_it_answers(analyze_texts, coach):
    turns = analyze_texts(("counselor", "Hello"), ("seeker", QUESTION), ("counselor", WARM)).turns
    later = analyze_texts(
        "I suppose that is right", COLD, ("counselor", "Goodbye"), ("seeker", "bye")
    )
    replies = coach.explain_replies(turns + later.turns, "en")
    assert list(replies) == [0, 2, 4]
    assert "both the seeker and a counselor" in replies[0].reason
    assert replies[4] == coach.explain(later.turns[:3], "en")
    assert replies[2].styles["empathy"] > 0 > replies[4].styles["empathy"]


def test_cumulative_shap_sums_each_cues_mean_gain_and_mean_loss(analyze_texts, coach):
    explained, summary = coach.explain(analyze_texts(QUESTION, WARM).turns, "en"), Summary(coach)
    for wording, meaning in [(1, 0), (3, 4), (-2, 0)]:
        overrides = {"counselor.wording": wording, "counselor.meaning": meaning}
        summary.add(
            explained.model_copy(update={"shap": dict.fromkeys(explained.shap, 0) | overrides})
        )
    overview = summary.build_overview()
    assert dict(overview.by_source["counselor"]) == {"positive": 6, "negative": -2, "share": 1}
    assert overview.by_type["counselor.wording"].share == 0.5
    assert (overview.cues[0].cue, overview.cues[0].strength) == ("counselor.wording", 2)


def test_topics_keep_like_words_together_across_languages(model):
    topics = [set(words.split()) for words in model.metadata.topics["factors"].values()]
    assert 4 <= len(topics) <= 10
    [family] = [words for words in topics if "mother" in words]
    assert {"mom", "妈妈"} <= family
    assert "job" not in family


def test_damaged_weights_are_refused_at_load(bundle, tmp_path):
    directory = shutil.copytree(bundle / "helpfulness", tmp_path / "part")
    tensors = load_file(directory / "weights.safetensors")
    tensors["left"] = tensors["left"].repeat(2, axis=1)
    save_file(tensors, directory / "weights.safetensors")
    with pytest.raises(WakefulError, match="does not fit"):
        HelpfulnessModel.load(directory)
    (directory / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(WakefulError, match="damaged"):
        HelpfulnessModel.load(directory)


def test_rating_needs_no_training_library():
    code = "import sys, wakeful_models.helpfulness.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"shap", "sklearn", "torch", "numba"}.intersection(loaded)
