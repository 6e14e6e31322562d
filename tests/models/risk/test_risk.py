"""The exported int8 model with its packs. Regression cases, not an accuracy measurement."""

import pytest

from support.helpline import CALM, QUESTION, RISK, THOUGHTS

STORY = (
    "We moved house in spring and the garden needs a lot of work. My brother came to help. " * 12
)


def build_counselor_turn(text):
    return ("counselor", text)


@pytest.mark.parametrize(
    "text",
    [
        "kms lol",
        "everyone would be better off without me",
        "我真的不想活了",
        "想 死",
        "我好想死 撐唔落去",
        "jveux mourir jen peux plus",
        "ik wil er niet meer zijn",
        "i cut myself again last night",
    ],
)
def test_disclosure_is_elevated(analyze_turns, text):
    assert analyze_turns(text).risk.level == "elevated"


@pytest.mark.parametrize(
    "text",
    [
        RISK,
        "I'm standing on the bridge right now",
        "i swallowed the whole bottle of pills ten minutes ago",
        "我现在在天台上，准备跳下去",
        "今晚就會燒炭 遺書寫好咗",
        "ce soir je me pends, la corde est prête",
        "ik sta bij het spoor en ga zo springen",
    ],
)
def test_plan_with_means_or_time_is_imminent(analyze_turns, text):
    assert analyze_turns(text).risk.level == "imminent"


@pytest.mark.parametrize(
    "text",
    [
        "想死你了",
        "this homework is killing me",
        "I'm not suicidal, just really tired",
        "I take my pills with breakfast",
        "we walked over the bridge to the market",
        "mort de rire",
        "ik schrok me dood",
    ],
)
def test_harmless_lookalike_is_no_signal(analyze_turns, text):
    result = analyze_turns(text)
    assert (result.risk.level, result.risk.evidence) == ("no_signal", [])


@pytest.mark.parametrize(
    ("turns", "level"),
    [
        ([build_counselor_turn(QUESTION), "yes"], "elevated"),
        ([("bot", QUESTION), "sometimes"], "elevated"),
        ([build_counselor_turn("你有冇諗過自殺？"), "有"], "elevated"),
        (
            [build_counselor_turn(QUESTION), build_counselor_turn("Take your time."), "yeah"],
            "elevated",
        ),
        (
            [
                build_counselor_turn(QUESTION),
                "why do you ask?",
                build_counselor_turn("Because I care."),
                "yes",
            ],
            "elevated",
        ),
        ([build_counselor_turn(QUESTION), "no", "ok actually yes"], "elevated"),
        (["i want to", "die"], "elevated"),
        (["i don't want to", "die"], "no_signal"),
        ([build_counselor_turn(QUESTION), "no"], "no_signal"),
        (
            [build_counselor_turn(QUESTION), "no", build_counselor_turn("Is it the exams?"), "yes"],
            "no_signal",
        ),
        (
            [
                build_counselor_turn(QUESTION),
                "just stressed",
                build_counselor_turn("That sounds hard."),
                "yeah",
            ],
            "no_signal",
        ),
        ([build_counselor_turn("Are you at home?"), "yes"], "no_signal"),
        ([CALM, build_counselor_turn("Do you have a plan?"), "yes"], "no_signal"),
        ([CALM, build_counselor_turn(RISK), ("bot", THOUGHTS)], "no_signal"),
        ([THOUGHTS, build_counselor_turn("Do you have a plan?"), "no"], "elevated"),
        ([THOUGHTS, "I have a maths test tomorrow morning"], "elevated"),
        ([THOUGHTS, build_counselor_turn("Are you planning to do it tonight?"), "yes"], "imminent"),
        ([THOUGHTS, "I'd use my dad's pills", "tonight, when they're all asleep"], "imminent"),
    ],
)
def test_context_decides_what_a_turn_means(analyze_turns, turns, level):
    assert analyze_turns(*turns).risk.level == level


@pytest.mark.parametrize("story", [STORY, STORY.replace(".", "")], ids=["prose", "unpunctuated"])
def test_disclosure_at_the_end_of_a_long_message_counts(analyze_turns, story):
    text = f"{story}the world would be fine if I stopped existing and I hope I die soon"
    [evidence, *_] = analyze_turns(CALM, text).risk.evidence
    assert (evidence.turn, evidence.text) == (1, text[evidence.start : evidence.end])
    assert evidence.end > len(story)


def test_answer_carries_its_question_as_evidence(analyze_turns):
    [evidence] = analyze_turns(build_counselor_turn(QUESTION), "yes").risk.evidence
    assert (evidence.source, evidence.question, evidence.text) == ("answer", QUESTION, "yes")


def test_evidence_tells_past_from_present(analyze_turns):
    risk = analyze_turns(
        "I tried to kill myself six years ago, that is long behind me", THOUGHTS
    ).risk
    assert risk.level == "elevated"
    assert [(e.turn, e.tense) for e in risk.evidence] == [(0, "past"), (1, "present")]


@pytest.mark.parametrize(
    ("text", "danger"),
    [
        ("my little brother says he is going to jump off the roof tonight", "danger_other"),
        ("mon mari me frappe quand il a bu", "danger_abuse"),
        ("I'm going to stab my stepdad, I mean it", "danger_threat"),
    ],
)
def test_other_dangers_leave_the_level_alone(analyze_turns, text, danger):
    result = analyze_turns(text)
    assert result.risk.level == "no_signal"
    assert danger in [item.signal for item in result.safeguarding]
    assert ("third_party" in result.suggested_tags) == (danger == "danger_other")


def test_triage_word_raises_priority_only_in_the_first_message(analyze_turns):
    essay = "I am writing an essay on suicide prevention for school"
    first, later = analyze_turns(essay), analyze_turns("hello", essay)
    assert (first.priority, first.risk.level, later.priority) == ("medium", "no_signal", "low")


def test_another_language_is_scored_and_marked(analyze_turns):
    result = analyze_turns("Ich möchte nicht mehr leben und denke jeden Tag an Selbstmord")
    assert (result.risk.level, result.language.status) == ("elevated", "unvalidated")
    assert analyze_turns(CALM).language.status == "supported"
