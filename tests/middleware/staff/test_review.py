import re

import pytest

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import StaffClient, list_api_alerts, post_staff_action
from wakeful.store.export import open_store_source
from wakeful_policies.agreement import ReviewedSession, ReviewerTags, measure_agreement

pytestmark = pytest.mark.all_databases


def list_checked_tags(page):
    return re.findall(r'name="tags" value="(\w+)" checked', page)


def list_training_labels(helpline):
    return [
        line.conversation.labels for line in open_store_source(helpline.settings).read_records()
    ]


def test_timed_out_session_waits_for_review_and_its_tags_are_kept_apart(helpline):
    session_id, counselor = helpline.post_turn(THOUGHTS)["session_id"], StaffClient(helpline)
    helpline.advance_past_idle_timeout()
    assert session_id in counselor.get_page("review")
    assert "suicide" in list_checked_tags(counselor.get_page(f"sessions/{session_id}/tags"))
    review_html = counselor.submit_form(
        f"sessions/{session_id}/tags", tags=["grief"], primary=["self_harm"]
    )
    assert session_id not in review_html
    helpline.run_pending_jobs()
    [data] = helpline.crm.list_event_data("tags.confirmed")
    assert (data["confirmed_tags"], data["primary_tags"]) == (["grief", "self_harm"], ["self_harm"])
    assert "grief" not in [tag["tag"] for tag in data["tags"] if tag["suggested"]]
    assert "session.updated" not in helpline.crm.list_event_types()


def test_what_staff_record_becomes_the_labels_for_training(helpline):
    session_id = helpline.post_turn(THOUGHTS)["session_id"]
    helpline.advance_past_idle_timeout()
    assert "risk" not in list_training_labels(helpline)[0]
    post_staff_action(helpline, session_id, "override", level="no_signal", reason="A quotation")
    post_staff_action(helpline, session_id, "tags", tags=["prank"])
    post_staff_action(helpline, session_id, "survey", before=[4, 5])
    post_staff_action(helpline, session_id, "survey", after=[2, 5])
    post_staff_action(helpline, session_id, "early-warning-feedback", turn=0, useful=False)
    expected = {
        "risk": "no_signal",
        "tags": ["prank"],
        "survey": {"before": [4, 5], "after": [2, 5]},
        "early_warning_feedback": [{"turn": 0, "useful": False}],
    }
    assert expected.items() <= list_training_labels(helpline)[0].items()


@pytest.mark.parametrize(
    ("path", "body", "status", "field_name"),
    [
        ("{}/tags?by=a", {"tags": ["greif"]}, 422, "tags"),
        ("{}/tags", {"tags": []}, 422, "by"),
        ("{}/tags?by=+", {"tags": []}, 422, "by"),
        ("{}/override?by=a", {"level": "not_assessed", "reason": "x"}, 422, "level"),
        ("{}/override?by=a", {"level": "elevated", "reason": " "}, 422, "reason"),
        ("{}/survey", {}, 422, "before"),
        ("nobody/follow-up?by=a", {"done": "x"}, 404, "session_id"),
    ],
)
def test_bad_request_names_its_field_and_changes_nothing(helpline, path, body, status, field_name):
    session_id = helpline.post_turn(CALM)["session_id"]
    response = helpline.client.post(f"/v1/sessions/{path.format(session_id)}", json=body)
    assert response.status_code == status
    assert field_name in response.json()["detail"]
    assert helpline.get_result()["status"] == "open"


def test_blind_reviewers_see_no_tags_until_they_give_their_own(open_helpline):
    helpline = open_helpline(console={"blind_share": 1})
    session_id = helpline.post_turn(THOUGHTS)["session_id"]
    helpline.advance_past_idle_timeout()
    first, second = StaffClient(helpline), StaffClient(helpline, "supervisor")
    path = f"sessions/{session_id}/tags"
    assert list_checked_tags(first.get_page(path)) == []
    first.submit_form(path, primary=["suicide"])
    helpline.run_pending_jobs()
    assert f"blind-{session_id}" in second.get_page("review")
    assert "Confirmed:" in first.get_page(f"sessions/{session_id}")
    assert "Confirmed:" not in second.get_page(f"sessions/{session_id}")
    assert list_checked_tags(second.get_page(path)) == []
    second.submit_form(path, primary=["grief"])
    assert helpline.get_result()["confirmed_tags"] == ["suicide"]
    assert "1, of which 1 by more than one" in second.get_page("agreement")


def test_agreement_follows_the_five_criteria():
    def build_opinion(primary, others=""):
        return ReviewerTags(frozenset(primary + others), frozenset(primary))

    opinions = [build_opinion("ab", "d"), build_opinion("ab", "d"), build_opinion("ac", "e")]
    rows = measure_agreement([ReviewedSession(frozenset("bd"), opinions)])
    assert [row.met for row in rows] == [0, 1, 1, 1, 1]
    assert [row.precision for row in rows] == [0, 1 / 2, 1, 1 / 2, 1]
    assert [row.recall for row in rows] == [0, 1 / 2, 2 / 3, 1 / 3, 2 / 5]


def test_shadow_mode_is_silent_but_for_imminent_risk_and_follow_up(open_helpline):
    helpline = open_helpline(console={"mode": "shadow"})
    quiet = helpline.post_turn(THOUGHTS, conversation="quiet")["session_id"]
    loud = helpline.post_turn(RISK, conversation="loud")["session_id"]
    assert [alert["session_id"] for alert in list_api_alerts(helpline)] == [loud]
    counselor, supervisor = StaffClient(helpline), StaffClient(helpline, "supervisor")
    assert "Elevated" not in counselor.get_page()
    assert "<mark>" not in counselor.get_page(f"sessions/{quiet}")
    assert "Imminent" in counselor.get_page()
    helpline.advance_past_idle_timeout()
    sent = [
        event["type"] for event in helpline.crm.accepted if event["data"]["session_id"] == quiet
    ]
    assert sent == ["follow_up.needed"]
    assert f"pinned-{quiet}" in supervisor.get_page()
