from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.risk.session import IndexedTurn, RiskRule, SessionRisk
from wakeful_models.risk.signals import DETECTOR_SIGNALS, Finding, Signal

SCORES = st.sampled_from([0.0, 0.2, 0.4, 0.65, 0.8, 0.99])
TURNS = st.lists(st.fixed_dictionaries(dict.fromkeys(DETECTOR_SIGNALS, SCORES)), max_size=8)


def iter_levels(turns, threshold):
    risk = SessionRisk()
    for index, scores in enumerate(turns):
        findings = {signal: Finding(score, 0, 4) for signal, score in scores.items()}
        risk.add_seeker_turn(findings, IndexedTurn(index, None, "text"), RiskRule(threshold))
        assert risk.level.at_risk == any(item.signal == Signal.RISK for item in risk.evidence)
        risk = SessionRisk.model_validate_json(risk.model_dump_json())
        yield risk.level


@given(TURNS)
def test_level_never_falls(turns):
    ranks = [level.rank for level in iter_levels(turns, RiskRule.threshold)]
    assert ranks == sorted(ranks)


@given(TURNS, st.floats(RiskRule.threshold, 0.95))
def test_raising_the_threshold_never_changes_imminent(turns, threshold):
    default, raised = (iter_levels(turns, value) for value in (RiskRule.threshold, threshold))
    assert [level == "imminent" for level in default] == [level == "imminent" for level in raised]


def test_uncertain_plan_alerts_and_a_further_detail_makes_it_imminent():
    plan = {Signal.RISK: 0.4, Signal.PLAN: 0.8, Signal.TIME: 0.8}
    turns = [plan, {Signal.RISK: 0.2, Signal.MEANS: 0.8}]
    assert list(iter_levels(turns, RiskRule.threshold)) == ["elevated", "imminent"]
