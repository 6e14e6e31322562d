"""Phrase packs: the schema and loading of each language's editable YAML files."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from wakeful_models.core.errors import WakefulError, format_field_errors
from wakeful_models.core.yaml_files import read_yaml_mapping

BUILT_IN_PACKS = Path(__file__).parent.parent / "packs"


class Group(StrEnum):
    GOODBYE = "goodbye"
    GREETING_OR_GOODBYE = "greeting_or_goodbye"
    THANKS = "thanks"
    LEAVING = "leaving"
    CLOSING = "closing"
    INACTIVITY_NOTICE = "inactivity_notice"
    DISCLOSURE = "disclosure"
    IMMINENT = "imminent"
    ATTEMPT = "attempt"
    METHOD = "method"
    TRIAGE = "triage"
    RISK_QUESTION = "risk_question"
    YES = "yes"
    NO = "no"
    SAFEGUARDING = "safeguarding"


ALERTING_GROUPS = frozenset({Group.DISCLOSURE, Group.IMMINENT, Group.ATTEMPT})
UNNAMED_CONCERN = "safeguarding"


class Rule(NamedTuple):
    """One line of a pack. `kind` is a field of PhraseRules."""

    group: Group
    concern: str | None
    kind: str
    phrase: str


class PhraseRules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    phrases: list[str] = []
    unless: list[str] = []
    not_after: list[str] = []
    not_before: list[str] = []


def _validate_concern_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError("Use up to 40 lowercase letters, digits and _, such as county_lines")
    return name


class Pack(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: list[str] = []
    groups: dict[Group, PhraseRules] = {}
    concerns: dict[Annotated[str, AfterValidator(_validate_concern_name)], PhraseRules] = {}


def list_rules(pack: Pack) -> Iterator[Rule]:
    """Yield every line of `pack`. A guard with no concern applies to its whole group."""
    for group, rules in pack.groups.items():
        for kind, phrases in rules:
            is_unnamed = group == Group.SAFEGUARDING and kind == "phrases"
            concern = UNNAMED_CONCERN if is_unnamed else None
            yield from (Rule(group, concern, kind, phrase) for phrase in phrases)
    for concern, rules in pack.concerns.items():
        for kind, phrases in rules:
            yield from (Rule(Group.SAFEGUARDING, concern, kind, phrase) for phrase in phrases)


def read_packs(directory: Path | None = None) -> dict[Path, Pack]:
    """Return the built-in packs and those in `directory`, which replace built-ins by file stem."""
    paths = {path.stem: path for path in _list_pack_files(BUILT_IN_PACKS)}
    if directory is not None:
        custom_paths = _list_pack_files(directory)
        if not custom_paths:
            raise WakefulError(
                f"{directory}: no .yml phrase pack here. Run `wakeful phrases copy {directory}`."
            )
        paths.update((path.stem, path) for path in custom_paths)
    return {path: _read_pack(path) for path in paths.values()}


def _list_pack_files(directory: Path) -> list[Path]:
    return sorted(path for path in directory.glob("*") if path.suffix.lower() in {".yml", ".yaml"})


def _read_pack(path: Path) -> Pack:
    try:
        return Pack.model_validate(read_yaml_mapping(path))
    except ValidationError as error:
        raise WakefulError(f"{path}: {format_field_errors(error.errors())}.") from None
