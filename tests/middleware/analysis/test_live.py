import itertools
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.helpline import CALM, QUESTION, RISK, THOUGHTS
from wakeful_models.core.records import RiskLevel

pytestmark = pytest.mark.all_databases

INDIRECT_DISCLOSURE = "everyone would be happier if I was not around any more"
CHAT = [
    ("seeker", CALM),
    ("counselor", QUESTION),
    ("seeker", "yes"),
    ("bot", "A counselor is with you."),
    ("counselor", "Thank you for telling me."),
    ("seeker", "my dog died too. bye"),
]
_conversation_numbers = itertools.count()


@pytest.fixture
def encoded_texts(analyzer, monkeypatch):
    texts, encode = [], analyzer.turn_pipeline.encoder.encode

    def record_and_encode(batch, threads=1):
        texts.extend(batch)
        return encode(batch, threads)

    monkeypatch.setattr(analyzer.turn_pipeline.encoder, "encode", record_and_encode)
    return texts


def break_encoder(analyzer, monkeypatch, only=None):
    encode = analyzer.turn_pipeline.encoder.encode

    def encode_or_raise(texts, threads=1):
        if only is None or only in texts:
            raise RuntimeError(f"cannot encode {texts}")
        return encode(texts, threads)

    monkeypatch.setattr(analyzer.turn_pipeline.encoder, "encode", encode_or_raise)


def test_each_rise_in_level_alerts_once_while_the_session_is_open(helpline):
    for text in (CALM, THOUGHTS, THOUGHTS, RISK, RISK, "I feel fine now"):
        helpline.post_turn(text)
        helpline.run_pending_jobs()
    raised = helpline.crm.list_event_data("risk.raised")
    assert [(d["risk"]["level"], d["status"]) for d in raised] == [
        ("elevated", "open"),
        ("imminent", "open"),
    ]
    assert helpline.get_result()["risk"]["level"] == "imminent"


def test_attempt_alerts_again_in_an_imminent_session(helpline):
    for text in (RISK, "I just took an overdose"):
        helpline.post_turn(text)
        helpline.run_pending_jobs()
    reasons = [data["reasons"] for data in helpline.crm.list_event_data("risk.raised")]
    assert reasons == [["imminent"], ["imminent", "attempt"]]


def test_friend_at_risk_is_safeguarding_and_not_risk(helpline):
    helpline.post_turn("my best friend just told me she wants to kill herself")
    assert helpline.get_result()["risk"]["level"] == "no_signal"
    assert helpline.crm.list_event_types() == ["safeguarding.raised"]


def test_late_question_rescores_its_answer_without_encoding_it_again(helpline, encoded_texts):
    helpline.post_turn("yes", second=-10)
    assert helpline.get_result()["risk"]["level"] == "no_signal"
    helpline.post_turn(QUESTION, role="counselor", second=-20)
    assert helpline.get_result()["risk"]["level"] == "elevated"
    assert encoded_texts == ["yes", QUESTION]


def test_repeated_reply_is_encoded_once_and_a_seekers_text_every_time(helpline, encoded_texts):
    for name in ("first", "second"):
        helpline.post_turn(QUESTION, "bot", name)
        helpline.post_turn("yes", conversation=name)
        assert helpline.get_result(name)["risk"]["level"] == "elevated"
    assert encoded_texts == [QUESTION, "yes", "yes"]


def test_late_turn_never_lowers_risk(helpline):
    helpline.post_turn(QUESTION, role="counselor", second=-40)
    helpline.post_turn("yes", second=-10)
    helpline.run_pending_jobs()
    helpline.post_turn("no", second=-30)
    helpline.post_turn("Are you at home?", role="counselor", second=-20)
    risk = helpline.get_result()["risk"]
    assert (risk["level"], risk["evidence"][0]["text"]) == ("elevated", "yes")


def test_late_turn_alerts_and_corrects_the_closed_record(helpline):
    first = helpline.post_turn(CALM)
    helpline.post_turn("I am listening.", role="counselor")
    helpline.advance_past_idle_timeout()
    assert helpline.post_turn(RISK, second=5)["session_id"] == first["session_id"]
    assert helpline.get_result()["status"] == "closed"
    assert helpline.crm.list_event_types() == [
        "session.closed",
        "risk.raised",
        "follow_up.needed",
        "session.updated",
    ]
    assert helpline.crm.list_event_data("session.updated")[0]["risk"]["level"] == "imminent"


def test_returning_seeker_starts_a_session_and_carries_prior_risk(helpline):
    first = helpline.post_turn(THOUGHTS)
    helpline.advance_past_idle_timeout()
    helpline.now += 1
    assert helpline.post_turn("hello again")["session_id"] != first["session_id"]
    result = helpline.get_result()
    assert (result["prior_risk"], result["risk"]["level"]) == ("elevated", "no_signal")
    assert (result["status"], result["turn_count"]) == ("open", 1)


def test_prior_risk_ends_after_72_hours(helpline):
    helpline.post_turn(THOUGHTS)
    helpline.advance_past_idle_timeout()
    helpline.now += 73 * 3600
    helpline.post_turn("hello again")
    assert helpline.get_result()["prior_risk"] is None


def test_late_turn_finds_its_own_session_behind_a_newer_one(helpline):
    first = helpline.post_turn(CALM)
    helpline.advance_past_idle_timeout()
    helpline.now += 1
    helpline.post_turn("hello again")
    assert helpline.post_turn(THOUGHTS, second=1)["session_id"] == first["session_id"]
    assert helpline.get_result()["prior_risk"] == "elevated"


def test_answer_after_the_timeout_is_read_with_its_question(helpline):
    helpline.post_turn(CALM)
    helpline.post_turn(QUESTION, role="counselor")
    helpline.advance_past_idle_timeout()
    helpline.now += 1
    helpline.post_turn("yes")
    assert helpline.get_result()["risk"]["level"] == "elevated"


def test_counselor_turn_after_close_opens_no_session(helpline):
    first = helpline.post_turn(CALM)
    helpline.advance_past_idle_timeout()
    helpline.now += 1
    assert (
        helpline.post_turn("Sorry for the wait", role="counselor")["session_id"]
        == first["session_id"]
    )
    result = helpline.get_result()
    assert (result["status"], result["departure"]["ending"]) == ("closed", "unanswered")


def test_voice_note_is_not_assessed_and_a_caption_still_alerts(helpline):
    helpline.post_turn("")
    assert helpline.get_result()["risk"]["level"] == "not_assessed"
    helpline.post_turn(RISK)
    result = helpline.get_result()
    assert (result["risk"]["level"], result["unassessed_count"]) == ("imminent", 1)


@pytest.mark.parametrize(
    ("text", "level"), [(CALM, "no_signal"), (INDIRECT_DISCLOSURE, "elevated")]
)
def test_model_failure_is_not_assessed_until_a_retry(helpline, analyzer, caplog, text, level):
    with pytest.MonkeyPatch.context() as patch:
        break_encoder(analyzer, patch)
        patch.setattr(analyzer.turn_pipeline.risk_scorer.detector, "_small", None)
        helpline.post_turn(text)
        assert helpline.get_result()["risk"]["level"] == "not_assessed"
        assert helpline.client.get("/healthz").json()["models"] is False
    helpline.advance_clock(2)
    result = helpline.get_result()
    assert (result["risk"]["level"], result["unassessed_count"]) == (level, 0)
    assert "RuntimeError" in caplog.text
    assert text not in caplog.text


def test_phrases_alert_while_the_model_is_down(helpline, analyzer, monkeypatch):
    break_encoder(analyzer, monkeypatch)
    helpline.post_turn("I want to kill myself")
    assert helpline.get_result()["risk"]["level"] == "elevated"


def test_turn_that_always_fails_blocks_nothing(helpline, analyzer, monkeypatch):
    break_encoder(analyzer, monkeypatch, only="poison")
    helpline.post_turn("poison")
    helpline.post_turn(INDIRECT_DISCLOSURE)
    helpline.post_turn(CALM, conversation="other")
    helpline.advance_past_idle_timeout()
    result = helpline.get_result()
    assert (result["status"], result["risk"]["level"]) == ("closed", "elevated")
    assert helpline.get_result("other")["unassessed_count"] == 0
    helpline.advance_clock(30)
    assert "session.updated" not in helpline.crm.list_event_types()


def test_pending_seeker_turn_has_priority_over_an_older_backlog(helpline):
    for number in range(12):
        helpline.post_turn("How can I help?", role="counselor", conversation=f"quiet{number}")
    helpline.now += 1
    urgent = helpline.post_turn(RISK)
    assert helpline.service.analysis.find_due_jobs([], 1)[0].session_ids[0] == urgent["session_id"]


def test_concurrent_updates_of_the_same_turn_alert_once(helpline, analyzer, monkeypatch):
    helpline.post_turn(RISK)
    [job] = helpline.service.analysis.find_due_jobs([], 1)
    encode = analyzer.turn_pipeline.encode

    def encode_after_concurrent_update(texts):
        monkeypatch.undo()
        job.run()
        return encode(texts)

    monkeypatch.setattr(analyzer.turn_pipeline, "encode", encode_after_concurrent_update)
    job.run()
    helpline.run_pending_jobs()
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_turn_that_arrives_during_an_update_is_analyzed(helpline, analyzer, monkeypatch):
    helpline.post_turn(CALM)
    encode = analyzer.turn_pipeline.encode

    def encode_after_new_turn(texts):
        monkeypatch.undo()
        helpline.post_turn(RISK)
        return encode(texts)

    monkeypatch.setattr(analyzer.turn_pipeline, "encode", encode_after_new_turn)
    assert helpline.get_result()["risk"]["level"] == "imminent"


def test_open_session_survives_a_change_of_encoder(helpline, analyzer, monkeypatch, encoded_texts):
    helpline.post_turn(THOUGHTS)
    helpline.run_pending_jobs()
    monkeypatch.setattr(analyzer, "bundle", replace(analyzer.bundle, version="next"))
    monkeypatch.setattr(analyzer.turn_pipeline.encoder, "fingerprint", "next")
    helpline.post_turn(CALM)
    assert helpline.get_result()["analyzed_count"] == 2
    assert encoded_texts == [THOUGHTS, THOUGHTS, CALM]
    assert helpline.crm.list_event_types() == ["risk.raised"]


def test_tag_support_names_the_turn(helpline):
    helpline.post_turn("hello")
    session = helpline.post_turn("my mother died last week and I miss her so much", id="loss")
    helpline.run_pending_jobs()
    support = helpline.client.get(f"/v1/sessions/{session['session_id']}/explanations").json()
    assert support["tags"]["grief"][0]["turn_id"] == "loss"


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(range(len(CHAT))),
    actions=st.lists(st.sampled_from(["none", "work", "repeat", "close"]), min_size=6, max_size=6),
)
def test_any_order_of_arrival_gives_what_analyze_gives(helpline, analyze_turns, order, actions):
    name, rank = f"c{next(_conversation_numbers)}", 0
    for index, action in zip(order, actions, strict=True):
        role, text = CHAT[index]
        for _ in range(2 if action == "repeat" else 1):
            helpline.post_turn(text, role, name, second=index - 100, id=str(index))
        if action == "close":
            helpline.advance_past_idle_timeout()
        if action == "work":
            level = RiskLevel(helpline.get_result(name)["risk"]["level"])
            assert level.rank >= rank
            rank = level.rank
    helpline.advance_past_idle_timeout()
    live = helpline.get_result(name)
    batch = analyze_turns(*((*turn, i) for i, turn in enumerate(CHAT))).model_dump(mode="json")
    assert live["risk"]["level"] == batch["risk"]["level"] == "elevated"
    assert (live["departure"], live["turn_count"]) == (batch["departure"], len(CHAT))
    scores = [{tag["tag"]: tag["score"] for tag in result["tags"]} for result in (live, batch)]
    assert scores[0] == pytest.approx(scores[1], abs=0.002)
    event_types = [
        e["type"] for e in helpline.crm.accepted if e["data"]["session_id"] == live["session_id"]
    ]
    assert (event_types.count("risk.raised"), event_types.count("session.closed")) == (1, 1)
