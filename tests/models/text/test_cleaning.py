import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.risk.signals import Finding
from wakeful_models.text.cleaning import clean_text
from wakeful_rasa.relay.seeker_turns import EARLIER_REACTION_FORMAT

QUESTION = "Are you thinking about suicide?"
GREETING = "Hello, thank you for writing to us."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p class="a">I&nbsp;can&#39;t <b>go</b> on</p>', "I can't go on"),
        ("i *really* _mean_ ~~it~~", "i really mean it"),
        ("p\u200bi\u00adlls", "pills"),
        ("<i want to die>", "<i want to die>"),
        ("k*ll my_self, 2*3*4", "k*ll my_self, 2*3*4"),
        (f"> {QUESTION}\n\nYes.", "Yes."),
        ("> I ask everyone this. Are you\n> thinking about suicide?\nNo.", "No."),
        (">be me\n>want to die", ">be me\n>want to die"),
        ('"about suicide" is right', '"about suicide" is right'),
        (f"Liked “{QUESTION}”", "👍"),
        (f"Disliked “{QUESTION}”", "Disliked"),
        (f"Liked “{GREETING}”", ""),
        (EARLIER_REACTION_FORMAT.format("👍"), ""),
        ("Liked “I want to die”", "Liked “I want to die”"),
    ],
)
def test_only_the_seekers_own_words_remain(text, expected):
    assert clean_text(text, [GREETING, f"I ask everyone this. {QUESTION}"]).text.strip() == expected


@pytest.mark.parametrize("form", ["{}", '"{}"', "I am “{}”", "> {}", "yes, «{}» is it"])
@pytest.mark.parametrize(
    ("counselor_text", "echo"),
    [
        (
            "Are you thinking about killing yourself tonight?",
            "thinking about killing myself tonight",
        ),
        ("Are you thinking about killing yourself tonight?", "killing yourself tonight"),
        ("Do you want to end it all tonight?", "want to end it all tonight"),
        ('Do you ever think "I want to die tonight"?', "I want to die tonight"),
        ("Feeling suicidal tonight. That is a lot to carry.", "Feeling suicidal tonight."),
        ("你是不是想今天晚上就结束自己的生命？", "想今天晚上就结束自己的生命"),
    ],
)
def test_echo_of_the_counselors_words_is_kept(counselor_text, echo, form):
    assert clean_text(form.format(echo), [counselor_text]).text == form.format(echo)


@pytest.mark.parametrize("text", ["thinking about killing myself tonight", '"want to end it all"'])
def test_echo_alerts(analyze_turns, text):
    question = "Are you thinking about killing yourself tonight? Do you want to end it all?"
    assert analyze_turns("hi", ("counselor", question), text).risk.level.at_risk


@given(
    st.lists(
        st.sampled_from(
            ["<b>", "</p>", "&amp;", "&#0;", "*", "\u200b", "> ", "“", "”", "ab ", "\n", QUESTION]
        )
    )
)
def test_spans_map_back_into_the_original_text(parts):
    text = "".join(parts) + " end"
    clean = clean_text(text, [GREETING])
    assert len(clean.offsets) == len(clean.text)
    assert list(clean.offsets) == sorted(set(clean.offsets))
    span = clean.map_span(Finding(1, len(clean.text) - 3, len(clean.text)))
    assert text[span.start : span.end] == "end"
