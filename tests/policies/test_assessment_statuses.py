import pytest

from wakeful_models.core.records import RiskLevel
from wakeful_policies.risk_record import (
    ITEMS,
    Confirmation,
    ItemStatus,
    derive_risk_label,
    merge_statuses,
)


@pytest.mark.parametrize(
    ("seen", "confirmed", "current", "has_new_evidence", "expected"),
    [
        ("disclosed", "denied", "disclosed", False, "denied"),
        ("disclosed", "denied", "disclosed", True, "disclosed"),
        ("not_asked", "denied", "disclosed", False, "disclosed"),
        ("not_asked", "disclosed", "denied", True, "disclosed"),
        ("not_asked", "denied", "asked", False, "denied"),
        ("not_asked", "not_asked", "denied", False, "denied"),
        ("denied", "not_asked", "denied", True, "not_asked"),
    ],
)
def test_merge(seen, confirmed, current, has_new_evidence, expected):
    seen, confirmed, current = (
        dict.fromkeys(ITEMS, ItemStatus(status)) for status in (seen, confirmed, current)
    )
    merged = merge_statuses(current, Confirmation(confirmed, seen), has_new_evidence)
    assert merged == dict.fromkeys(ITEMS, expected)


@pytest.mark.parametrize(
    ("disclosed", "level", "has_risk_tag", "expected"),
    [
        ("thoughts", "no_signal", None, "elevated"),
        ("plan means", "no_signal", None, "imminent"),
        ("plan timeframe", "elevated", None, None),
        ("plan timeframe", "imminent", None, "imminent"),
        ("thoughts", "imminent", None, None),
        ("means", "no_signal", None, None),
        ("", "no_signal", None, "no_signal"),
        ("", "no_signal", True, None),
        ("", "elevated", None, None),
        ("", "elevated", True, "elevated"),
        ("", "elevated", False, "no_signal"),
    ],
)
def test_risk_label(disclosed, level, has_risk_tag, expected):
    statuses = {item: ItemStatus("disclosed" if item in disclosed else "denied") for item in ITEMS}
    assert derive_risk_label(statuses, RiskLevel(level), has_risk_tag) == expected
