import html
import re

import pytest

from support.helpline import CALM, RISK
from support.staff import StaffClient, post_staff_action
from support.twilio_conversations import PUBLIC_URL, Conversations

DAY_SECONDS = 86_400


def search(helpline, **parameters):
    response = helpline.client.get("/v1/sessions", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def find_ids(helpline, **parameters):
    return [result["id"] for result in search(helpline, **parameters)["sessions"]]


@pytest.mark.all_databases
def test_each_filter_and_their_combinations(helpline, monkeypatch):
    # The clock starts at 2027-01-15 08:00 UTC.
    first_id = helpline.post_turn(RISK, conversation="+1555", channel="sms")["session_id"]
    helpline.post_turn("I'm here", "counselor", "+1555", counselor="Ana")
    helpline.run_pending_jobs()
    assert find_ids(helpline, tag="suicide") == ["+1555"]
    post_staff_action(helpline, first_id, "tags", tags=["grief"])
    helpline.now += DAY_SECONDS
    helpline.post_turn(CALM, conversation="50%_", channel="web", external_ref="個案 7")
    helpline.now += 1
    helpline.post_turn(RISK, conversation="c3", channel="web")
    helpline.run_pending_jobs()
    cases = [
        ({}, ["c3", "50%_", "+1555"]),
        ({"q": " +1555 "}, ["+1555"]),
        ({"q": first_id}, ["+1555"]),
        ({"q": "個案 7", "level": "", "from": ""}, ["50%_"]),
        ({"q": "+1555", "owner": "Ana", "tag": "grief"}, ["+1555"]),
        ({"q": "+1555", "channel": "web"}, []),
        ({"q": "%"}, []),
        ({"owner": "Ana"}, ["+1555"]),
        ({"level": "Imminent"}, ["c3", "+1555"]),
        ({"tag": "suicide"}, ["c3"]),
        ({"tag": "grief", "owner": "Ana", "channel": "sms"}, ["+1555"]),
        ({"tag": "grief", "channel": "web"}, []),
        ({"channel": "web", "level": "no_signal"}, ["50%_"]),
        ({"from": "2027-01-16"}, ["c3", "50%_"]),
        ({"tag": "grief", "from": "2027-01-15", "to": "2027-01-15"}, ["+1555"]),
        ({"to": "2027-01-14", "utc_offset_minutes": -540}, ["+1555"]),
    ]
    # Rare and common tags are searched by different queries.
    for max_rare_count in (0, 100):
        monkeypatch.setattr("wakeful.store.history._MAX_RARE_TAG_COUNT", max_rare_count)
        assert [(query, find_ids(helpline, **query)) for query, _ in cases] == cases
    page = StaffClient(helpline).get_page("history?channel=sms&tag=grief&level=")
    assert re.findall(r'id="history-([\w-]+)"', page) == [first_id]
    assert '<option value="Ana">' in page
    assert '<option value="web">' in page


@pytest.mark.all_databases
def test_paging_neither_skips_nor_repeats_when_times_tie_and_sessions_arrive(helpline):
    helpline.now += 0.1234567
    expected = {helpline.post_turn(CALM, conversation=f"c{n}")["session_id"] for n in range(5)}
    session_ids, cursor = [], ""
    while cursor is not None:
        page = search(helpline, limit=2, cursor=cursor)
        session_ids += [result["session_id"] for result in page["sessions"]]
        cursor = page["next_cursor"]
        helpline.now += 1
        helpline.post_turn(CALM, conversation=f"new {cursor}")
    assert sorted(session_ids) == sorted(expected)
    counselor = StaffClient(helpline)
    link = re.search(r'id="older" href="([^"]+)"', counselor.get_page("history?limit=6"))[1]
    assert counselor.get_page(f"history{html.unescape(link)}").count('id="history-') == 2


def test_bad_parameter_is_named(helpline):
    cases = {"level": "high", "from": "15/01/2027", "cursor": "nan_1", "limit": 201, "q": "a\0"}
    for name, value in cases.items():
        response = helpline.client.get("/v1/sessions", params={name: value})
        assert (response.status_code, response.json()["detail"].partition(":")[0]) == (422, name)
    response = StaffClient(helpline).get("history?from=2027-02-01&to=2027-01-01&q=<b>")
    assert "is after" in response.text
    assert 'value="&lt;b&gt;"' in response.text


def test_reads_are_audited_without_the_query(helpline):
    session_id = helpline.post_turn(CALM, conversation="+15550100001")["session_id"]
    StaffClient(helpline, name="night").get_page("history?q=%2B15550100001")
    search(helpline, q="+15550100001")
    admin = StaffClient(helpline, "admin")
    log = admin.get_page(f"audit?about={session_id}")
    assert ("saw in a search" in log, "read a result" in log) == (True, True)
    assert "searched the history" in admin.get_page("audit")
    assert "5550100001" not in admin.get_page("audit")
    assert admin.get("history").status_code == 403


@pytest.mark.parametrize(
    ("console", "query"),
    [({"mode": "shadow"}, "level=no_signal"), ({"blind_share": 1}, "tag=grief")],
)
def test_filters_do_not_reveal_hidden_levels_or_tags(open_helpline, console, query):
    helpline = open_helpline(console=console)
    session_id = helpline.post_turn(CALM)["session_id"]
    post_staff_action(helpline, session_id, "tags", tags=["grief"])
    counselor = StaffClient(helpline)
    assert helpline.client.get(f"/v1/sessions?{query}").json()["sessions"]
    assert session_id in counselor.get_page("history")
    assert session_id not in counselor.get_page(f"history?{query}")


def test_returning_seeker_shows_earlier_notes_and_the_latest_safety_plan(helpline):
    counselor, session_ids = StaffClient(helpline, name="night"), []
    for index in range(12):
        session_ids.append(helpline.post_turn(CALM)["session_id"])
        if index == 0:
            for text in ("Outdated plan", "Call aunt May"):
                form = {"kind": "safety_plan", "text": text, "request_id": "1"}
                counselor.submit_form(f"sessions/{session_ids[0]}/record/entries", **form)
        if index == 10:
            post_staff_action(
                helpline, session_ids[-1], "override", level="elevated", reason="Said so by phone"
            )
        helpline.advance_past_idle_timeout()
        helpline.now += 1
    page = counselor.get_page(f"sessions/{session_ids[-1]}")
    for expected in ("Call aunt May", "Said so by phone", "history?q=c1"):
        assert expected in page
    assert "Outdated plan" not in page
    stranger_id = helpline.post_turn(CALM, conversation="other")["session_id"]
    assert "Earlier sessions" not in counselor.get_page(f"sessions/{stranger_id}")
    log = StaffClient(helpline, "admin").get_page(f"audit?about={session_ids[5]}")
    assert "read a risk record" in log


def test_twilio_seeker_is_found_by_phone_number(open_helpline):
    with Conversations() as twilio:
        listeners = twilio.build_listener_settings()
        helpline = twilio.helpline = open_helpline(listeners=listeners, public_url=PUBLIC_URL)
        twilio.deliver(twilio.build_message(CALM, "+15550100009", thread=9))
        assert [len(find_ids(helpline, q=q)) for q in ("1 555 010 0009", "+15550100008")] == [1, 0]
