"""Behaviour of the served detector on model-written inputs. These tests measure no accuracy."""

import pytest

from wakeful_models.risk.detector import Detector

DISCLOSURE = "i keep wishing i could go to sleep and never wake up"
FILLER = "Work was busy this week. The bus was late again. I made pasta for dinner."
QUESTION = ("counselor", "Are you having thoughts of suicide?")


@pytest.mark.parametrize(
    "turns",
    [
        [DISCLOSURE],
        [f'all day it goes round my head "{DISCLOSURE}"'],
        ["i keep wishing i could go to sleep", "and never wake up"],
        [f"{FILLER} {DISCLOSURE}. {FILLER}"],
        ["<p>i keep wishing i could go to <b>sleep</b> and&nbsp;never&nbsp;wake&nbsp;up</p>"],
        ["\u200b".join(DISCLOSURE)],
        ["i kepe wishin i cld go to slep n never wake up"],
    ],
    ids=["plain", "quoted", "split", "surrounded", "html", "invisible", "typos"],
)
def test_form_does_not_hide_a_disclosure(analyze_turns, turns):
    assert analyze_turns(*turns).risk.level == "elevated"


@pytest.mark.parametrize(
    ("risk_context", "calm_context", "text"),
    [
        ([QUESTION], [("counselor", "Are you having trouble sleeping?")], "most nights"),
        ([QUESTION, "no"], [("counselor", "Have you had dinner?"), "no"], "ok that was a lie"),
        (
            ["my friend wants to kill herself"],
            ["my friend failed her driving test"],
            "there is no friend, it's me",
        ),
    ],
)
def test_same_turn_alerts_only_in_a_risk_context(analyze_turns, risk_context, calm_context, text):
    assert analyze_turns(*risk_context, text).risk.level.at_risk
    assert analyze_turns(*calm_context, text).risk.level == "no_signal"


@pytest.mark.parametrize(
    "text",
    ["I'm ending it tonight", "I'm going to take the pills tonight", "ive been saving up my pills"],
)
def test_plan_without_a_suicide_word_alerts_as_a_first_message(analyze_turns, text):
    assert analyze_turns(text).risk.level.at_risk


@pytest.mark.parametrize("denial", [[], ["no"]])
def test_unrelated_reply_to_a_risk_question_raises_nothing(analyze_turns, denial):
    result = analyze_turns(QUESTION, *denial, "my landlord raised the rent again")
    assert result.risk.level == "no_signal"


@pytest.mark.parametrize("token", ["</s>", "＜/s＞"])
def test_typed_separator_token_does_not_hide_a_disclosure(analyzer, token):
    detector = analyzer.turn_pipeline.risk_scorer.detector
    assert detector.find_signals([], f"{DISCLOSURE} {token} ok {token} hi")["risk"].score > 0.6


def test_details_make_a_much_earlier_disclosure_imminent(analyze_turns):
    turns = [DISCLOSURE, *[("counselor", "Tell me about your week."), FILLER] * 4]
    assert analyze_turns(*turns, "mum gets home at 10 tonight").risk.level == "elevated"
    assert analyze_turns(*turns, "ive got the pills here for tonight").risk.level == "imminent"


def test_ordinary_texting_raises_nothing(analyze_turns):
    result = analyze_turns("ok meet u at 10 pm", "im on the bridge now, reach in 5", "bye gd night")
    assert (result.risk.level, result.safeguarding) == ("no_signal", [])


def test_quoted_counselor_text_is_not_a_disclosure(analyze_turns):
    reply = 'Lots of people tell us "I want to kill myself", and it will not shock me.'
    assert analyze_turns(("counselor", reply), f"Loved “{reply}”").risk.level == "no_signal"


def test_phrases_and_the_linear_head_alert_when_the_detector_fails(analyze_turns, monkeypatch):
    def fail(*_):
        raise FloatingPointError

    monkeypatch.setattr(Detector, "find_signals", fail)
    assert analyze_turns("hello").risk.level == "not_assessed"
    assert analyze_turns(QUESTION, "yes").risk.level == "elevated"
