import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.integrations.email_text import extract_email_text
from wakeful.integrations.forms import MAX_FIELD_COUNT, parse_form

FOOTER = "If you have taken an overdose, go to A&E."
ATTRIBUTION = "On 5 Jan 2027, Helpline <help@example.org> wrote:"


@pytest.mark.parametrize(
    ("subject", "body", "expected"),
    [
        ("Re: Hello", f"{ATTRIBUTION}\n> Are you safe?\nNo\n> {FOOTER}\nSorry", "No\nSorry"),
        ("Re: Hello", f"20 pills since 2026:\n{ATTRIBUTION}\n> a\n> b", "20 pills since 2026:"),
        ("RE: Hello", f"Fine\n\nFrom: Helpline\nSent: 5 January 2027\n\n{FOOTER}", "Fine"),
        ("回复：Hello", f"好\n\n在 2027年1月5日，热线写道：\n\n> {FOOTER}", "好"),
        ("Re: Hello", "yes\n\nSent from my iPhone", "yes"),
        ("Re: Hello", "Thanks\n-- \nJo Wu\nSuicide prevention officer", "Thanks"),
        ("Re: Hello", "Thanks\n--\nI can't go on", "Thanks\n--\nI can't go on"),
        ("Re: this is goodbye", "Sorry", "Re: this is goodbye\nSorry"),
        ("Hello", "> be me\n> want to die", "Hello\n> be me\n> want to die"),
        ("Fwd: x", "From: Sam\nSent: 5 Jan\nbye all", "Fwd: x\nFrom: Sam\nSent: 5 Jan\nbye all"),
    ],
)
def test_email_text_is_only_what_its_sender_wrote(subject, body, expected):
    assert extract_email_text(subject, body, thread_subject="Hello") == expected


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({"screen_0_Are_you_safe": "1_No", "flow_token": "t1"}, [("Are you safe", "No")]),
        ({"hasPlan": True, "pill_count": 20}, [("has Plan", "yes"), ("pill count", "20")]),
        ({"topics": ["self_harm", "grief"]}, [("topics", "self harm"), ("topics", "grief")]),
        ({"name": "Jo Wu", "phone": "+1 555 0100", "a": "a@b.org", "b": None, "c": " "}, []),
        ({"name": "I want to die"}, [("name", "I want to die")]),
        ({"nickname": "我真的想死"}, [("nickname", "我真的想死")]),
        ({"photo": [{"id": 1, "mime_type": "image/png"}]}, [("photo", None)]),
        ({"a": [[[[["too deep"]]]]]}, [("a", None)]),
    ],
)
def test_form_answers_have_their_labels(form, expected):
    answers = parse_form("m1", form)
    assert [(a.question, None if a.unread_count else a.text) for a in answers] == expected


@given(st.lists(st.text("abc", min_size=1, max_size=3), max_size=MAX_FIELD_COUNT + 5))
def test_every_answer_is_read_or_the_form_has_an_unread_part(answers):
    messages = parse_form("m1", {"answers": answers})
    assert [message.text for message in messages if message.text] == answers[:MAX_FIELD_COUNT]
    assert any(message.unread_count for message in messages) == (len(answers) > MAX_FIELD_COUNT)
    assert len({message.id for message in messages}) == len(messages)
