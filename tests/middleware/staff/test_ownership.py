import pytest

from support.helpline import CALM, RISK, THOUGHTS
from support.staff import StaffClient, post_staff_action
from wakeful_policies.audience import build_alert_filter


def list_listeners(*staff):
    """Poll as each of `staff`, and return the names of those for whom an alert sounds."""
    for member in staff:
        member.get_alerts_html()
    return [member.name for member in staff if "data-alert=" in member.get_alerts_html()]


@pytest.mark.all_databases
def test_owner_follows_the_writer_until_someone_is_assigned(helpline):
    StaffClient(helpline, name="Night Lead")
    steps = [
        ("seeker", {"counselor": "ignored"}, None),
        ("counselor", {"counselor": " night  LEAD"}, "Night Lead"),
        ("counselor", {"counselor": "second"}, "second"),
        ("counselor", {}, "second"),
        ("seeker", {"assignee": "assigned"}, "assigned"),
        ("counselor", {"counselor": "second", "assignee": ["invalid"]}, "assigned"),
    ]
    for role, fields, expected_owner in steps:
        helpline.post_turn(CALM, role, **fields)
        assert helpline.get_result()["counselor"] == expected_owner
    helpline.advance_past_idle_timeout()
    assert helpline.crm.list_event_data("session.closed")[0]["counselor"] == "assigned"


def test_file_result_names_the_last_counselor(run_cli, tmp_path):
    turns = '{"role":"counselor","text":"hi","counselor":"first"},{"role":"seeker","text":"hi"}'
    (tmp_path / "in.jsonl").write_text(f'{{"id":"c1","turns":[{turns}]}}')
    run_cli("analyze", tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl")
    assert '"counselor":"first"' in (tmp_path / "out.jsonl").read_text().replace(" ", "")


@pytest.mark.all_databases
def test_second_taker_gets_a_conflict_and_a_repeat_changes_nothing(helpline):
    session_id = helpline.post_turn(CALM)["session_id"]
    first, second = (StaffClient(helpline, name=name) for name in ("first", "second"))
    path = f"sessions/{session_id}/transfer"
    for _ in range(2):
        page = first.submit_form(path, to="first")
    assert page.count("Taken") == 1
    conflict = second.post(path, to="second")
    assert (conflict.status_code, "first has this chat now" in conflict.text) == (409, True)
    api_path = f"/v1/sessions/{session_id}/transfer?by=desk"
    assert helpline.client.post(api_path, json={"to": "second"}).status_code == 409
    assert first.post(path, to="no account", seen_owner="first").status_code == 422
    assert f"own-{session_id}" in first.get_page()

    first.submit_form(path, to="second", seen_owner="first", note="prefers short messages")
    helpline.post_turn("sent before the transfer", "counselor", counselor="first")
    assert helpline.get_result()["counselor"] == "second"
    assert "prefers short messages" in second.get_page()


@pytest.mark.all_databases
def test_alert_sounds_for_a_present_owner_and_for_supervisors_on_escalation(open_helpline):
    helpline = open_helpline(idle_seconds=9_000, console={"waiting_seconds": 4_000})
    owner, colleague = (StaffClient(helpline, name=name) for name in ("owner", "colleague"))
    staff = owner, colleague, StaffClient(helpline, "supervisor")
    session_id = helpline.post_turn(RISK)["session_id"]
    helpline.run_pending_jobs()
    assert list_listeners(*staff) == ["owner", "colleague", "supervisor"]
    owner.submit_form(f"sessions/{session_id}/transfer", to="owner")
    assert list_listeners(*staff) == ["owner"]
    assert session_id not in colleague.get_page()
    assert f"listed-{session_id}" in colleague.get_page("alerts")

    owner.submit_form("presence", is_away=True)
    assert list_listeners(*staff) == ["owner", "colleague", "supervisor"]
    owner.submit_form("presence", is_away=False)
    helpline.advance_clock(31)
    owner.get_page(f"live/alerts?panel={session_id}")
    owner.client.get("/console/live/alerts", headers={"X-Can-Alert": "false"}).raise_for_status()
    assert list_listeners(*staff[1:]) == ["colleague", "supervisor"]
    assert f"open-{session_id}" in colleague.get_page()

    helpline.advance_clock(100)
    assert list_listeners(*staff) == ["owner", "supervisor"]
    staff[2].submit_form("sign-out")
    assert list_listeners(*staff[:2]) == ["owner", "colleague"]


def test_escalation_of_the_only_supervisors_own_alert_sounds_for_everyone():
    alert_filter = build_alert_filter("me", ["me", "lead", "other"], ["lead"])
    assert alert_filter == ({"lead", "other"}, {"other"})


@pytest.mark.all_databases
def test_hand_over_moves_only_what_is_still_owned_and_keeps_the_note_once(helpline):
    leaving, arriving, _ = (StaffClient(helpline, name=n) for n in ("leaving", "arriving", "third"))
    chat, closed, moved = (
        helpline.post_turn(THOUGHTS, conversation=name, assignee="leaving")["session_id"]
        for name in ("chat", "closed", "moved")
    )
    post_staff_action(helpline, closed, "tags")
    assert leaving.get_page("hand-over").count('name="sessions"') == 3
    post_staff_action(helpline, moved, "transfer", to="third", seen_owner="leaving")
    form = {"to": "arriving", "sessions": [chat, closed, moved, "erased"]}
    assert leaving.post("hand-over", note=" ", **form).status_code == 422
    for _ in range(2):
        assert "I am back" in leaving.submit_form("hand-over", note="call before nine", **form)
    home = arriving.get_page()
    assert f"own-{chat}" in home
    assert f"own_pinned-{closed}" in home
    assert arriving.get_page(f"sessions/{chat}").count("call before nine") == 1
    owners = [helpline.get_result(name)["counselor"] for name in ("chat", "closed", "moved")]
    assert owners == ["arriving", "leaving", "third"]
