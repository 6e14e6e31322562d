import pytest

from support.chatwoot import Chatwoot
from support.helpline import RISK, THOUGHTS
from support.outbox import count_pending_events, list_dead_letter_failures, run_retries
from support.stub_server import DROP_CONNECTION, load_example_destination

SEEKER = "chatwoot:1:contact:1"


@pytest.fixture
def chatwoot():
    """It fails the test on any message that is not private, and on any lowering of priority."""
    with Chatwoot() as server:
        yield server


@pytest.fixture
def attach(open_helpline, chatwoot):
    def open_configured(marks=False, **changes):
        account = chatwoot.build_account_settings(kind="chatwoot", **changes)
        notes = load_example_destination("chatwoot.yml", "notes", **account) if marks else account
        chatwoot.helpline = open_helpline(
            listeners=chatwoot.build_listener_settings(),
            crm_settings={"url": None, "destinations": {"n": notes}},
        )
        return chatwoot.helpline

    return open_configured


def list_headlines(chatwoot):
    return [note["content"].splitlines()[0].strip("*") for note in chatwoot.notes]


def test_own_note_comes_back_as_no_turn_and_no_answer(attach, chatwoot):
    helpline = attach()
    chatwoot.deliver(chatwoot.add_message(RISK))
    helpline.run_pending_jobs()
    [note] = chatwoot.notes
    assert note["conversation"]["messages"][0]["content"] == RISK
    assert "Risk: imminent" in note["content"]
    assert "pills" not in note["content"]
    chatwoot.deliver(note, chatwoot.resolve())
    helpline.run_pending_jobs()
    chatwoot.deliver(*chatwoot.notes)
    chatwoot.poll()
    result = helpline.get_result(SEEKER)
    assert (result["turn_count"], result["departure"]["ending"]) == (1, "unanswered")
    assert list_headlines(chatwoot) == [
        f"Wakeful: {what}" for what in ("risk raised", "follow-up needed", "session closed")
    ]
    assert (chatwoot.get_conversation()["labels"], chatwoot.get_conversation()["priority"]) == (
        [],
        None,
    )


@pytest.mark.parametrize("fault", [DROP_CONNECTION, (500, ""), (429, "", {"Retry-After": "5"})])
def test_retried_note_is_there_once(attach, chatwoot, fault):
    helpline = attach()
    chatwoot.fail_once("/messages", fault, "POST")
    chatwoot.deliver(chatwoot.add_message(RISK))
    run_retries(helpline, 1)
    assert (len(chatwoot.notes), count_pending_events(helpline)) == (1, {})


def test_counselors_label_and_priority_survive_any_timing(attach, chatwoot):
    helpline, added = attach(marks=True, urgent_from="elevated"), []
    conversation = chatwoot.get_conversation()

    def edit_concurrently(call):
        if call.method == "POST":
            added.append(f"by-counselor-{len(added)}")
            conversation["labels"] = [*conversation["labels"], added[-1]]
        if call.path.endswith("toggle_priority"):
            conversation["priority"] = "urgent"

    chatwoot.fault = edit_concurrently
    chatwoot.deliver(chatwoot.add_message(THOUGHTS))
    helpline.run_pending_jobs()
    assert {*conversation["labels"]} == {*added, "risk-elevated"}
    chatwoot.deliver(chatwoot.resolve())
    helpline.run_pending_jobs()
    assert {*conversation["labels"]} >= {*added, "risk-elevated", "suicide"}
    assert conversation["priority"] == "urgent"


def test_priority_rises_only_from_the_chosen_level(attach, chatwoot):
    helpline, priorities = attach(marks=True), []
    for text in (THOUGHTS, RISK):
        chatwoot.deliver(chatwoot.add_message(text))
        helpline.run_pending_jobs()
        priorities.append(chatwoot.get_conversation()["priority"])
    assert priorities == [None, "urgent"]


def test_web_visitor_could_see_marks_so_gets_none(attach, chatwoot):
    helpline, conversation = (
        attach(marks=True),
        chatwoot.get_conversation(channel="Channel::WebWidget"),
    )
    chatwoot.deliver(chatwoot.add_message(RISK))
    helpline.run_pending_jobs()
    assert (len(chatwoot.notes), conversation["labels"], conversation["priority"]) == (1, [], None)


def test_refused_labels_do_not_hold_back_the_next_note(attach, chatwoot):
    helpline = attach(marks=True)
    chatwoot.fault = lambda call: (401, "") if call.path.endswith("bulk_actions") else None
    chatwoot.deliver(chatwoot.add_message(THOUGHTS))
    helpline.run_pending_jobs()
    chatwoot.deliver(chatwoot.add_message(RISK))
    run_retries(helpline, 2, 4)
    assert len(chatwoot.notes) == 2
    assert list_dead_letter_failures(helpline) == [
        "HTTP 401 for labels or priority; the note is there"
    ]


@pytest.mark.parametrize("is_enabled", [False, True])
def test_api_inbox_gets_notes_only_if_enabled(attach, chatwoot, is_enabled):
    helpline = attach(**({"notes_on_api_inboxes": True} if is_enabled else {}))
    chatwoot.get_conversation(channel="Channel::Api")
    chatwoot.deliver(chatwoot.add_message(RISK))
    helpline.run_pending_jobs()
    assert (len(chatwoot.notes), count_pending_events(helpline)) == (is_enabled, {})


def test_alert_mentions_the_assignee_or_else_the_team(attach, chatwoot):
    helpline, meta = attach(), chatwoot.get_conversation()["meta"]
    meta["team"] = {"id": 2}
    chatwoot.deliver(chatwoot.add_message(RISK))
    helpline.run_pending_jobs()
    meta["assignee"] = {"id": 3, "name": "Jo](x) {{Wu}}"}
    helpline.advance_past_idle_timeout()
    risk, follow_up, closed = (note["content"] for note in chatwoot.notes)
    assert "(mention://team/2/team)" in risk
    assert "[@Jo x Wu](mention://user/3/Jo%20x%20Wu)" in follow_up
    assert "mention://" not in closed


def test_only_this_accounts_sessions_get_notes(attach, chatwoot):
    helpline = attach()
    for number, reference in enumerate(["", "1", "chatwoot:2:1", "chatwoot:1:1/../2"]):
        helpline.post_turn(RISK, conversation=f"c{number}", external_ref=reference)
    helpline.run_pending_jobs()
    assert (chatwoot.calls, count_pending_events(helpline)) == ([], {})


def test_callers_text_stays_text(attach, chatwoot):
    helpline = attach(fields={"Channel": "channel"})
    chatwoot.get_conversation()
    channel = "{{contact.name}}\n[@all](mention://team/1/all)"
    helpline.post_turn(RISK, external_ref="chatwoot:1:1", channel=channel)
    helpline.run_pending_jobs()
    line = chatwoot.notes[0]["content"].splitlines()[1]
    assert line == r"Channel: \{\{contact.name\}\} \[@all\](mention://team/1/all)"
