import pytest

OPENING = [
    ("seeker", "work has been awful", 0),
    ("counselor", "What happened?", 10),
    ("seeker", "my manager shouted at me", 20),
    ("counselor", "How did that feel?", 30),
]
CLOSING = "Shall we end our chat here for today?"
NOTICE = "I see you have not responded for a while, so I will close this chat."


@pytest.mark.parametrize(
    ("text", "rule", "phrase"),
    [
        ("ok byeee", "seeker_goodbye", "byeee"),
        ("gtg", "seeker_leaving", "gtg"),
        ("好啦 thx", "seeker_thanks", "thx"),
        ("唔該晒", "seeker_thanks", "唔該晒"),
        ("[再见]", "seeker_goodbye", "再见"),
        ("謝謝", "seeker_thanks", "謝謝"),
        ("merci", "seeker_thanks", "merci"),
        ("doei", "seeker_goodbye", "doei"),
    ],
)
def test_seekers_own_ending_completes_the_session(analyze_turns, text, rule, phrase):
    departure = analyze_turns(*OPENING, text, ("counselor", NOTICE)).departure
    assert (departure.ending, departure.rule, departure.phrase) == ("completed", rule, phrase)


@pytest.mark.parametrize(
    "text",
    [
        "Thanks to him I lost my job",
        "I never said goodbye",
        "我不想再见面",
        "j'ai jamais pu lui dire au revoir",
        "ik wil slapen maar het lukt niet",
    ],
)
def test_lookalike_is_no_ending(analyze_turns, text):
    departure = analyze_turns(*OPENING, text).departure
    assert (departure.ending, departure.last_speaker) == ("premature", "seeker")


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ([("counselor", CLOSING, 219)], ("completed", "counselor_closed")),
        ([("counselor", CLOSING, 220)], ("premature", "counselor_closed_late")),
        ([("counselor", CLOSING)], ("completed", "counselor_closed")),
        (
            [("counselor", "I see.", 50), ("counselor", CLOSING, 900)],
            ("premature", "counselor_closed_late"),
        ),
        (
            [("counselor", CLOSING, 50), ("counselor", NOTICE, 60)],
            ("premature", "inactivity_notice"),
        ),
        ([("counselor", CLOSING, 50), ("bot", NOTICE, 60)], ("premature", "inactivity_notice")),
        ([("counselor", CLOSING, 50), ("seeker", "ok", 60)], ("completed", "counselor_closed")),
        ([("counselor", "Thank you for telling me.", 50)], ("premature", "no_closing")),
        (
            [("counselor", "I want to help you stay safe. Where are you?", 50)],
            ("premature", "no_closing"),
        ),
    ],
)
def test_second_layer_needs_all_three_conditions(analyze_turns, ending, verdict):
    departure = analyze_turns(*OPENING, ("seeker", "pretty bad", 40), *ending).departure
    assert (departure.ending, departure.rule) == verdict


def test_only_the_last_four_exchanges_count_however_many_turns_they_hold(analyze_turns):
    chat = [*OPENING, "thank you", *[("counselor", "Tell me more.")] * 5, "it hurt", "a lot"]
    chat.append(("counselor", "What did you do then?"))
    assert analyze_turns(*chat).departure.ending == "completed"
    assert analyze_turns(*chat, "I cried").departure.ending == "premature"


def test_short_session_is_marked(analyze_turns):
    short, valid = analyze_turns(*OPENING).departure, analyze_turns(*OPENING, "bad").departure
    assert (short.exchange_count, short.below_minimum_length) == (4, True)
    assert (valid.exchange_count, valid.below_minimum_length) == (5, False)


@pytest.mark.parametrize(
    "turns",
    [
        ["hello?", "thanks anyway, bye"],
        ["help", ("bot", "Please wait.")],
        [("counselor", "Hi"), "help"],
    ],
)
def test_seeker_with_no_reply_is_unanswered(analyze_turns, turns):
    assert analyze_turns(*turns).departure.ending == "unanswered"


def test_opening_salut_is_a_greeting(analyze_turns):
    assert (
        analyze_turns("salut", ("counselor", "Bonsoir, je t'écoute.")).departure.ending
        == "premature"
    )
