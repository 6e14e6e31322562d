import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from support.helpline import CALM, THOUGHTS
from support.staff import StaffClient, post_staff_action
from wakeful.store.export import open_store_source
from wakeful.store.tables import metadata
from wakeful_models.text.scrub import scrub

pytestmark = pytest.mark.all_databases

PHONE = "+15550100001"
DAY = 86_400


def dump_tables(helpline):
    with helpline.service.database.read() as connection:
        return str([connection.execute(select(table)).all() for table in metadata.sorted_tables])


def create_closed_session(helpline):
    session_id = helpline.post_turn(f"{THOUGHTS}. Ring 020 7946 0000", conversation=PHONE)[
        "session_id"
    ]
    helpline.run_pending_jobs()
    post_staff_action(
        helpline, session_id, "override", level="imminent", reason="Lives by the viaduct"
    )
    post_staff_action(helpline, session_id, "tags", tags=["suicide"])
    return session_id


def advance_days(helpline, days):
    helpline.now += days * DAY
    helpline.advance_clock(1)


def test_after_90_days_text_is_deleted_and_counts_remain(helpline):
    session_id = create_closed_session(helpline)
    advance_days(helpline, 89)
    assert "killing" in dump_tables(helpline)
    advance_days(helpline, 1)
    for private in ("killing", "5550100001", "viaduct"):
        assert private not in dump_tables(helpline)
    result = helpline.client.get(f"/v1/sessions/{session_id}").json()
    assert (result["turn_count"], result["risk"]["level"]) == (1, "imminent")
    assert result["confirmed_tags"] == ["suicide"]
    assert list(open_store_source(helpline.settings).read_records()) == []
    assert "Follow-up needed" in StaffClient(helpline).get_page(f"sessions/{session_id}")


def test_scrubbed_copy_outlives_retention_but_not_erasure(open_helpline):
    helpline = open_helpline(privacy={"keep_for_training": True})
    create_closed_session(helpline)
    advance_days(helpline, 91)
    [record] = open_store_source(helpline.settings).read_records()
    assert record.conversation.turns[0].text == f"{THOUGHTS}. Ring [number]"
    assert record.conversation.labels["tags"] == ["suicide"]
    assert helpline.client.delete(f"/v1/conversations/{PHONE}").json()["sessions"] == 1
    assert "killing" not in dump_tables(helpline)


def test_erasure_leaves_nothing_of_one_person_even_in_the_files(helpline, tmp_path):
    helpline.crm.build_response = lambda body: (503, {})
    create_closed_session(helpline)
    helpline.post_turn("hello again", conversation=PHONE, second=10)
    helpline.post_turn(CALM, conversation="someone-else")
    assert "erased: 2" in StaffClient(helpline, "admin").submit_form(
        "admin/erase", conversation_id=PHONE
    )
    on_disk = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    for private in (b"killing", b"5550100001", b"viaduct", b"hello again"):
        assert private not in on_disk
    assert helpline.get_result("someone-else")["turn_count"] == 1


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("call +44 (0)20 7946-0000 now", "call [number] now"),
        ("我的电话是１３８００１３８０００啊", "我的电话是[number]啊"),
        ("邮箱是a.b+c@example.org好吗", "邮箱是[email]好吗"),
        ("see https://example.org/u?id=1 or @night_owl", "see [link] or [handle]"),
        ("I live at 12 Example Street, SW1A 1AA", "I live at [address], [postcode]"),
        ("ik woon op Voorbeeldstraat 12", "ik woon op [address]"),
        ("身份證A123456(7)", "身份證[id]"),
        ("my name is example and I am sad", "my name is [name] and I am sad"),
        ("I am 17, took 20 pills at 3 am, 我叫他走", "I am 17, took 20 pills at 3 am, 我叫他走"),
    ],
)
def test_scrubbing(text, scrubbed):
    assert scrub(text) == scrubbed


@given(
    st.text(max_size=30), st.from_regex(r"\+?[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{4}", fullmatch=True)
)
def test_no_text_before_a_phone_number_saves_it(text, number):
    assert number not in scrub(f"{text} {number}")
