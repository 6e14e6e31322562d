import pytest

from wakeful_models.core.records import RiskLevel, Role
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.risk.session import Evidence, IndexedTurn, SessionRisk
from wakeful_models.risk.signals import Finding, Signal
from wakeful_policies.alerts import find_due_alerts, get_raised_keys_after_override
from wakeful_policies.departure import Departure

ELEVATED = {"risk.raised:elevated"}
IMMINENT = {"risk.raised:imminent"}


def find_due_keys(level="no_signal", raised=(), ending=None, warning=False, dangers=(), **risk):
    turn, finding = IndexedTurn(0, None, "text"), Finding(1, 0, 4)
    safeguarding = [Evidence.from_finding(signal, finding, turn) for signal in dangers]
    assessment = Assessment(
        risk=SessionRisk(level=level, safeguarding=safeguarding, **risk), seeker_turn_count=1
    )
    departure = ending and Departure(
        ending=ending,
        rule="",
        last_speaker=Role.SEEKER,
        exchange_count=1,
        below_minimum_length=True,
    )
    alerts = find_due_alerts(assessment, departure, warning, raised)
    return {key for alert in alerts for key in alert.keys} - set(raised)


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, set()),
        ({"level": "elevated"}, ELEVATED),
        ({"level": "elevated", "raised": ELEVATED}, set()),
        ({"level": "imminent", "raised": ELEVATED}, IMMINENT),
        ({"warning": True}, {"early_warning.raised:may_disclose"}),
        ({"warning": True, "level": "elevated"}, ELEVATED),
        ({"warning": True, "ending": "completed"}, set()),
        ({"dangers": [Signal.DANGER_ABUSE]}, {"safeguarding.raised:danger_abuse"}),
        ({"ending": "premature"}, set()),
        ({"ending": "unanswered"}, {"follow_up.needed:unanswered"}),
        (
            {"ending": "completed", "level": "elevated", "raised": ELEVATED},
            {"follow_up.needed:elevated"},
        ),
    ],
)
def test_each_reason_alerts_once(facts, expected):
    assert find_due_keys(**facts) == expected


def test_each_reported_attempt_alerts():
    raised = find_due_keys("imminent", attempt_count=1)
    assert find_due_keys("imminent", raised, attempt_count=1) == set()
    assert find_due_keys("imminent", raised, attempt_count=2) == {"risk.raised:attempt-2"}


def test_lowering_override_does_not_alert_but_new_evidence_does():
    safeguarding = {"safeguarding.raised:danger_abuse"}
    raised = get_raised_keys_after_override(
        ELEVATED | IMMINENT | safeguarding, RiskLevel.IMMINENT, RiskLevel.ELEVATED
    )
    assert find_due_keys("elevated", raised) == set()
    assert find_due_keys("elevated", raised, dangers=[Signal.DANGER_ABUSE]) == safeguarding
    assert find_due_keys("imminent", raised) == IMMINENT


def test_raising_override_alerts_immediately():
    raised = get_raised_keys_after_override(IMMINENT, RiskLevel.ELEVATED, RiskLevel.IMMINENT)
    assert find_due_keys("imminent", raised) == IMMINENT
