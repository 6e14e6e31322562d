"""The `record_kinds` setting: the kinds of entry that staff can add to a risk record."""

from typing import Annotated

from pydantic import Field, StringConstraints

SAFETY_PLAN = "safety_plan"
"""A returning seeker's latest entry of this kind is shown without a click."""

DEFAULT_RECORD_KINDS = {
    "note": "Note",
    SAFETY_PLAN: "Safety plan",
    "consultation": "Supervisor consultation",
    "emergency_call": "Emergency call",
    "child_protection_referral": "Child-protection referral",
}

_Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
_Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
RecordKinds = Annotated[dict[_Key, _Label], Field(min_length=1)]
