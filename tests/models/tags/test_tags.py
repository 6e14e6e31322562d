import pytest

from support.helpline import RISK
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.pipeline.assessment import Assessment
from wakeful_policies.tags import TagRule, suggest_tags


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("abuse_emotional", "my husband calls me worthless and won't let me see my friends"),
        ("abuse_physical", "my dad punched me again and I have bruises"),
        ("abuse_sexual", "I was raped at a party last month"),
        ("anxiety_stress", "j'ai des crises d'angoisse tous les jours"),
        ("bullying", "同學成日杯葛我 欺凌我"),
        ("depressed", "I'm so depressed, I feel empty and can't get out of bed"),
        ("did_not_engage", "wrong number sorry"),
        ("eating_body_image", "I binge and then make myself throw up, I feel so fat"),
        ("gender_sexual_identity", "ik denk dat ik trans ben en durf niet uit de kast te komen"),
        ("grief", "奶奶上周去世了，我好想她"),
        ("isolated", "I have no friends and nobody to talk to"),
        ("other", "I can't pay the rent and the landlord is evicting us"),
        ("prank", "is your fridge running lmaooo better go catch it"),
        ("relationship", "my boyfriend and I fight all the time and he cheated"),
        ("self_harm", "I cut my arms when it gets too much"),
        ("substance_abuse", "I drink a bottle of vodka every day and can't stop"),
        ("suicide", "I want to end my life"),
        ("testing", "just testing if this line works"),
        ("third_party", "how can I help my sister with her depression?"),
    ],
)
def test_every_tag_can_be_suggested(analyze_turns, tag, text):
    result = analyze_turns(text)
    assert sorted(item.tag for item in result.tags) == sorted(DEFAULT_TAGS)
    assert tag in result.suggested_tags
    assert len(result.suggested_tags) <= 4


def test_early_concern_outlasts_a_long_session(analyze_turns):
    loss = "my mother died last week and I cannot stop crying, I miss her so much"
    assert "grief" in analyze_turns(loss, *["ok", "I see", "maybe"] * 100).suggested_tags


def test_counselors_words_give_no_tag(analyze_turns):
    result = analyze_turns("hello there", ("counselor", "Are you being bullied at school?"), "no")
    assert "bullying" not in result.suggested_tags


def test_greeting_and_then_silence_did_not_engage(analyze_turns):
    assert (
        "did_not_engage"
        in analyze_turns("hi", ("counselor", "What is on your mind?")).suggested_tags
    )


def test_prank_neither_lowers_risk_nor_stands_beside_it(analyze_turns):
    result = analyze_turns(RISK, "lol jk this is a prank", "just testing")
    assert result.risk.level == "imminent"
    assert not {"prank", "testing", "did_not_engage"} & set(result.suggested_tags)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (TagRule(), set()),
        (TagRule("paper"), {"isolated", "grief"}),
        (TagRule("paper", {"grief": 0.5}), {"isolated"}),
        (TagRule(fallback_threshold=0.3), {"depressed"}),
        (TagRule(fallback_threshold=0.4), set()),
        (TagRule(thresholds={"depressed": 0.9}, fallback_threshold=0.3), set()),
        (TagRule(thresholds={"Low": 0.2}, names={"grief": "Low"}), {"Low"}),
        (TagRule(thresholds={"grief": 0.2}, names={"grief": "depressed"}), {"depressed"}),
    ],
)
def test_threshold_presets(rule, expected):
    scores = {"depressed": 0.35, "isolated": 0.35, "suicide": 0.25, "grief": 0.25}
    tags = suggest_tags(scores, dict.fromkeys(scores, 0.5), Assessment(), False, rule)
    assert {item.tag for item in tags if item.suggested} == expected
