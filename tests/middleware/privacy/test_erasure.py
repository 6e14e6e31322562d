import re

import pytest
from sqlalchemy import select

from support.chatwoot import Chatwoot
from support.helpline import CALM, RISK
from support.twilio_conversations import PHONE, PUBLIC_URL, Conversations, format_sid
from wakeful.store.erasure import KEY_COLUMNS
from wakeful.store.tables import metadata

# These hold nothing about a seeker, except session IDs and digests of opaque IDs.
IMPERSONAL_TABLES = {
    "access_rules",
    "api_tokens",
    "audit",
    "authenticators",
    "code_challenges",
    "desk_message_states",
    "heartbeats",
    "presence",
    "reports",
    "sign_ins",
    "spool_erasures",
    "users",
}


def erase(helpline, identifier):
    return helpline.client.delete(f"/v1/conversations/{identifier}").json()


def dump_tables(helpline):
    with helpline.service.database.read() as connection:
        return str([connection.execute(select(table)).all() for table in metadata.sorted_tables])


def test_every_table_is_erased_or_listed_as_impersonal():
    keyless = {
        name for name, table in metadata.tables.items() if not {*KEY_COLUMNS} & {*table.c.keys()}
    }
    assert keyless == IMPERSONAL_TABLES, (
        "Give a table with a seeker's data a session_id or conversation_id column, which erasure "
        "uses. Add any other table to IMPERSONAL_TABLES."
    )


@pytest.mark.all_databases
def test_twilio_seeker_is_erased_by_any_id_across_threads(open_helpline):
    with Conversations() as twilio:
        listeners = twilio.build_listener_settings()
        helpline = twilio.helpline = open_helpline(listeners=listeners, public_url=PUBLIC_URL)
        twilio.deliver(twilio.build_message(CALM, "+15550100009", thread=9))
        for get_identifier in [
            lambda: PHONE,
            lambda: " 1 (555) 010-0001",
            lambda: format_sid("CH", 1),
            lambda: format_sid("CH", 2),
            lambda: helpline.list_turns()[-1].session_id,
        ]:
            events = [twilio.build_message("private", thread=number) for number in (1, 2)]
            twilio.deliver(*events)
            assert erase(helpline, get_identifier())["sessions"] == 2
            twilio.deliver(*events)
            assert [turn.text for turn in helpline.list_turns()] == [CALM]
            assert format_sid("CH", 2) not in dump_tables(helpline)


def test_external_ref_erases_unless_it_is_also_a_conversation_id(helpline):
    helpline.post_turn("first", conversation="a", external_ref="7")
    helpline.post_turn("second", conversation="7")
    for remaining in (["first"], []):
        assert erase(helpline, "7")["sessions"] == 1
        assert [turn.text for turn in helpline.list_turns()] == remaining
    assert "Nothing is stored" in erase(helpline, "7")["message"]


@pytest.mark.all_databases
def test_chatwoot_contact_stays_erased_in_every_thread_under_polling(open_helpline):
    with Chatwoot() as chatwoot:
        helpline = chatwoot.helpline = open_helpline(listeners=chatwoot.build_listener_settings())
        for number, contact in [(1, 1), (2, 1), (3, 3)]:
            conversation = chatwoot.get_conversation(number, contact, channel="Channel::WebWidget")
            conversation["custom_attributes"] = {"reason": "a private matter"}
            chatwoot.deliver(event := chatwoot.add_message("private", number=number))
        conversation["meta"]["sender"]["id"] = 1
        chatwoot.deliver(chatwoot.update_message(event, content="private, edited after a merge"))
        assert erase(helpline, "chatwoot:1:contact:1")["sessions"] == 3
        helpline.restart()
        chatwoot.poll()
        assert "chatwoot:1" not in dump_tables(helpline)
        chatwoot.add_message(RISK, number=2)
        chatwoot.poll()
        assert [turn.text for turn in helpline.list_turns()] == [RISK]
        assert helpline.get_result("chatwoot:1:contact:1")["risk"]["level"] == "imminent"


@pytest.mark.parametrize("source", ["stored digest", "contact search"])
def test_chatwoot_contact_is_erased_by_the_address_that_staff_see(open_helpline, source):
    with Chatwoot() as chatwoot:
        helpline = chatwoot.helpline = open_helpline(listeners=chatwoot.build_listener_settings())
        contacts = [
            {"phone_number": "+447700900123"},
            {"phone_number": None, "email": "Jo@example.org"},
            {"phone_number": "+4477009001234", "email": "mojo@example.org"},
        ]
        for number, contact in enumerate(contacts, 1):
            sender = chatwoot.get_conversation(number)["meta"]["sender"]
            if source == "stored digest":
                sender |= contact
            chatwoot.deliver(chatwoot.add_message(f"text {number}", number=number))
            sender |= contact
        if source == "stored digest":
            chatwoot.conversations.clear()
        assert not re.search("example.org|7700900", dump_tables(helpline))
        for address in ("\u202a+44 (0)7700\u00a0900123\u202c", " Jo <JO@example.org>"):
            assert erase(helpline, address)["sessions"] == 1
        assert [turn.text for turn in helpline.list_turns()] == ["text 3"]
        chatwoot.build_response = lambda _: (503, {})
        assert "search failed (HTTP 503)" in erase(helpline, "x@example.org")["message"]
