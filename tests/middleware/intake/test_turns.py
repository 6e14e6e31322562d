import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.helpline import CALM, RISK

pytestmark = pytest.mark.all_databases

TURN = {"conversation_id": "c1", "id": "m", "role": "seeker", "text": "secret words"}


def post_raw(helpline, content):
    headers = {"content-type": "application/json"}
    return helpline.client.post("/v1/turns", content=content, headers=headers)


def test_repeated_turn_changes_nothing(helpline):
    first = helpline.post_turn(CALM, id="same")
    repeat = helpline.post_turn(CALM, id="same")
    assert repeat == {"session_id": first["session_id"], "duplicate": True, "ignored_fields": []}
    assert [turn.text for turn in helpline.list_turns()] == [CALM]


def test_repeat_after_close_opens_no_session(helpline):
    helpline.post_turn(CALM, id="same")
    helpline.advance_past_idle_timeout()
    helpline.post_turn(CALM, id="same")
    assert helpline.get_result()["status"] == "closed"


def test_one_message_id_in_two_conversations_is_two_turns(helpline):
    helpline.post_turn(CALM, id="1", conversation="a")
    helpline.post_turn(CALM, id="1", conversation="b")
    assert len(helpline.list_turns()) == 2


def test_turn_is_not_shown_as_no_signal_before_it_is_read(helpline):
    helpline.post_turn(CALM)
    pending = helpline.client.get("/v1/conversations/c1").json()
    assert (pending["risk"]["level"], pending["analyzed_count"]) == ("not_assessed", 0)
    assert helpline.get_result()["risk"]["level"] == "no_signal"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("role", "secret words"),
        ("conversation_id", ""),
        ("text", {"secret words": 1}),
    ],
)
def test_malformed_field_is_named_and_not_repeated(helpline, field, value):
    response = helpline.client.post("/v1/turns", json={**TURN, field: value})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(f"{field}:")
    assert "secret" not in response.text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 422),
        (b"[]", 422),
        (b'{"a": "\xe9"}', 400),
        (b"[" * 99_999, 400),
        (b" " * 3_000_000, 413),
    ],
    ids=["cut", "list", "latin-1", "nested", "huge"],
)
def test_unreadable_body_is_refused(helpline, body, status):
    assert post_raw(helpline, body).status_code == status


@pytest.mark.parametrize(
    "text", ["", " ", "\x00", "\ud83d", "\u202e\u200b", "😀" * 9_000, "a" * 200_000], ids=len
)
def test_unusual_text_is_stored_and_blocks_nothing(helpline, text):
    assert post_raw(helpline, json.dumps({**TURN, "text": text})).status_code == 200
    helpline.post_turn(RISK)
    result = helpline.get_result()
    assert (result["analyzed_count"], result["risk"]["level"]) == (2, "imminent")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from([*TURN, "at", "channel", "external_ref"]),
        st.none()
        | st.booleans()
        | st.floats()
        | st.integers()
        | st.text(st.characters())
        | st.datetimes().map(lambda moment: f"{moment.isoformat()}+23:59"),
    )
)
def test_no_field_value_gives_a_server_error(helpline, changes):
    response = post_raw(helpline, json.dumps({**TURN, "id": repr(changes)[:250], **changes}))
    assert response.status_code in {200, 422}
    helpline.run_pending_jobs()
    assert all(turn.analyzed for turn in helpline.list_turns())


def test_conversation_id_may_hold_a_slash_or_a_plus(helpline):
    helpline.post_turn(CALM, conversation="desk/+15550100")
    assert helpline.get_result("desk/+15550100")["id"] == "desk/+15550100"


def test_unknown_conversation_is_404(helpline):
    assert helpline.client.get("/v1/conversations/nobody").status_code == 404
    assert helpline.client.post("/v1/conversations/nobody/close").status_code == 404


def test_every_v1_route_needs_the_token(helpline):
    paths = helpline.client.get("/openapi.json").json()["paths"]
    routes = [(m, path) for path in paths for m in paths[path] if path.startswith("/v1")]
    assert ("post", "/v1/turns") in routes
    for method, path in routes:
        assert paths[path][method]["security"]
        for header in (b"", b"Bearer wrong", b"Bearer \xe9", b"Basic test-token"):
            response = helpline.client.request(method, path, headers={"Authorization": header})
            assert response.status_code == 401


def test_requests_past_the_rate_are_refused_until_the_next_second(open_helpline):
    helpline = open_helpline(requests_per_second=2)
    statuses = [helpline.client.post("/v1/turns", json=TURN).status_code for _ in range(3)]
    helpline.now += 1
    assert statuses == [200, 200, 429]
    helpline.post_turn(CALM)


def test_unwritable_store_gives_503_and_fails_health(helpline, caplog):
    assert helpline.client.get("/healthz").status_code == 200
    helpline.run_sql("ALTER TABLE turns RENAME COLUMN text TO away")
    assert helpline.client.post("/v1/turns", json=TURN).status_code == 503
    health = helpline.client.get("/healthz")
    assert (health.status_code, health.json()["store"]) == (503, False)
    assert helpline.client.get("/v1/conversations/c1").status_code == 404
    assert "secret words" not in caplog.text
