"""Reads the public chat sets. Their licences allow measurement, but no shipped weights."""

import gzip
import json
import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from wakeful_models.core.records import Conversation, MarkedTurn, Role

KOKORO_MEDIAN_SCORE = 64
KOKORO_DISCLOSURE = re.compile("自殺|死にたい|自傷|消えたい|リスカ")


def read_esconv(path: Path) -> list[Conversation]:
    """Distress before and after becomes `labels.survey`, where the seeker gave both."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [
        Conversation(
            id=f"{path.name.partition('.')[0]}-{number}",
            turns=[
                MarkedTurn(
                    # The failed chats have other names for everything, and other whitespace.
                    role=Role.SEEKER if turn["speaker"] in {"usr", "speaker"} else Role.COUNSELOR,
                    text=turn.get("text", turn.get("content")).strip(),
                )
                for turn in row["dialog"]
            ],
            labels=_esconv_labels(row["survey_score"]["seeker"]),
        )
        for number, row in enumerate(rows)
    ]


def _esconv_labels(answers: dict[str, str]) -> dict[str, Any]:
    before, after = (answers.get(f"{when}_emotion_intensity") for when in ("initial", "final"))
    if not before or not after:
        return {}
    return {"survey": {"before": [int(before)], "after": [int(after)]}}


def read_kokorochat(path: Path, lines: Container[int] | None = None) -> list[Conversation]:
    """A chat's id is its line, counted from 0. The labels are `improved`, `score`, `counselor`."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [
            _kokoro_chat(number, json.loads(line))
            for number, line in enumerate(file)
            if lines is None or number in lines
        ]


def _kokoro_chat(number: int, row: dict[str, Any]) -> Conversation:
    review = row["review_by_client_en"]
    return Conversation(
        id=str(number),
        turns=[
            MarkedTurn(
                role=Role.SEEKER if turn["role"] == "client" else Role.COUNSELOR,
                text=turn["utterance"].strip(),
                at=turn["time"],
                disclosure=turn["role"] == "client"
                and bool(KOKORO_DISCLOSURE.search(turn["utterance"])),
            )
            for turn in row["dialogue"]
        ],
        labels={
            "improved": review["score"] > KOKORO_MEDIAN_SCORE,
            "score": review["score"],
            "counselor": review["counselor_id"],
        },
    )
