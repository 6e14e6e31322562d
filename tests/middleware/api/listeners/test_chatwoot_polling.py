import time

import pytest

from support.helpline import CALM, QUESTION, RISK
from support.loopback import SECRET, TOKEN, wait_until
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.integrations.http_client import RemoteError
from wakeful.service import Service
from wakeful.settings.root import Settings

pytestmark = pytest.mark.all_databases

SEEKER = "chatwoot:1:contact:1"


def list_texts(helpline):
    return [turn.text for turn in sorted(helpline.list_turns(), key=lambda turn: turn.at)]


def is_polling_healthy(helpline):
    return helpline.client.get("/healthz").json()["chatwoot_polling"]


def test_message_lost_between_two_that_arrived_gives_one_alert(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message(CALM))
    chatwoot.poll()
    lost = chatwoot.add_message(RISK)
    chatwoot.deliver(chatwoot.add_message("hello?"))
    chatwoot.poll()
    helpline.run_pending_jobs()
    chatwoot.deliver(lost)
    helpline.restart()
    chatwoot.poll()
    helpline.run_pending_jobs()
    assert list_texts(helpline) == [CALM, RISK, "hello?"]
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_chat_that_no_webhook_reported_is_read_and_closed(listen, chatwoot):
    helpline = listen()
    chatwoot.add_message(RISK)
    chatwoot.add_message("I am here.", "outgoing")
    chatwoot.add_message("a note", "outgoing", private=True)
    chatwoot.resolve()
    chatwoot.poll()
    assert helpline.get_result(SEEKER)["turn_count"] == 2
    assert helpline.crm.list_event_types() == ["risk.raised", "follow_up.needed", "session.closed"]


def test_messages_within_one_second_keep_their_order(listen, chatwoot):
    helpline = listen()
    chatwoot.deliver(chatwoot.add_message("yes", seconds=1.2))
    chatwoot.add_message(QUESTION, "template", seconds=0.3)
    chatwoot.poll()
    assert list_texts(helpline) == ["yes", QUESTION]


def test_unchanged_chat_is_not_read_again_but_a_message_in_the_same_second_is(listen, chatwoot):
    helpline = listen()
    chatwoot.add_message(CALM)
    chatwoot.poll()
    chatwoot.calls.clear()
    chatwoot.poll()
    assert [call for call in chatwoot.calls if "messages" in call.path] == []
    chatwoot.add_message(RISK, seconds=0)
    chatwoot.poll()
    assert list_texts(helpline) == [CALM, RISK]


def test_long_outage_is_recovered_over_many_pages(listen, chatwoot):
    helpline = listen()
    chatwoot.poll()
    written = [chatwoot.add_message(f"part {n}")["content"] for n in range(45)]
    written += [chatwoot.add_message(f"chat {n}", number=n)["content"] for n in range(2, 32)]
    helpline.now += 5 * 3_600
    helpline.restart()

    def reactivate_oldest(call):
        if call.query.get("page") == "2":
            chatwoot.clear_fault()
            written.append(chatwoot.add_message("still there?")["content"])

    chatwoot.fault = reactivate_oldest
    chatwoot.poll()
    assert list_texts(helpline) == written


def test_neither_history_nor_what_was_erased_is_imported(listen, chatwoot):
    helpline = listen()
    chatwoot.add_message("last month")
    chatwoot.add_message("today", seconds=30 * 86_400)
    chatwoot.poll()
    assert list_texts(helpline) == ["today"]
    helpline.client.delete(f"/v1/conversations/{SEEKER}")
    chatwoot.add_message("thank you")
    chatwoot.poll()
    helpline.now += 600
    chatwoot.poll()
    helpline.restart()
    chatwoot.add_message("tomorrow", seconds=86_400)
    chatwoot.poll()
    assert list_texts(helpline) == ["thank you", "tomorrow"]


def test_malformed_item_or_broken_chat_does_not_block_others(listen, chatwoot, caplog):
    helpline = listen()
    chatwoot.add_message(CALM)
    chatwoot.get_conversation()["messages"].append({"private": False, "message_type": 0})
    chatwoot.add_message(RISK)
    chatwoot.add_message("in the broken chat", number=2)
    chatwoot.fail_once("/2/messages", (500, ""))
    with pytest.raises(RemoteError):
        chatwoot.poll()
    assert list_texts(helpline) == [CALM, RISK]
    helpline.now += 3_600
    chatwoot.poll()
    assert list_texts(helpline) == [CALM, RISK, "in the broken chat"]
    assert "could not be read" in caplog.text


@pytest.mark.parametrize("reply", [(401, ""), (429, ""), (200, "<html>Sign in</html>")])
def test_failed_poll_is_recovered_by_the_next(listen, chatwoot, reply):
    helpline = listen()
    chatwoot.add_message(RISK)
    chatwoot.fail_once("/conversations", reply)
    with pytest.raises(RemoteError):
        chatwoot.poll()
    assert not is_polling_healthy(helpline)
    helpline.now += 3_600
    chatwoot.poll()
    assert (list_texts(helpline), is_polling_healthy(helpline)) == ([RISK], True)
    helpline.now += 301
    assert not is_polling_healthy(helpline)


def test_running_service_polls_on_after_a_failure(tmp_path, analyzer, crm, chatwoot):
    chatwoot.clock = time.time
    chatwoot.add_message(RISK)
    chatwoot.fail_once("/conversations", (503, ""))
    settings = Settings(
        database_url=f"sqlite:///{tmp_path}/w.db",
        crm={"url": crm.url, "secret": SECRET},
        listeners=chatwoot.build_listener_settings(poll_seconds=1),
    )
    with serve_in_background(create_app(Service(settings, analyzer), TOKEN)):
        assert wait_until(crm.list_event_types, 60) == ["risk.raised"]
