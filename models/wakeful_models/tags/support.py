"""Finds the highest-scoring turns for each tag, from the stored vectors."""

from collections.abc import Sequence

from pydantic import BaseModel

from wakeful_models.core.arrays import sigmoid
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features
from wakeful_models.tags.model import TagModel

_MAX_TURNS = 3
_MIN_SCORE = 0.1


class SupportingTurn(BaseModel):
    turn: int
    turn_id: str | None
    score: float
    text: str
    """The text of the turn's highest-scoring window."""


def find_supporting_turns(
    model: TagModel, turns: Sequence[EncodedTurn], tags: Sequence[str]
) -> dict[str, list[SupportingTurn]]:
    columns = {tag: model.get_columns(tag) for tag in tags}
    turns_by_tag: dict[str, list[SupportingTurn]] = {tag: [] for tag in tags}
    for index, turn in enumerate(turns):
        if turn.role != Role.SEEKER or not turn.encoded or not turn.encoded.spans:
            continue
        scores = sigmoid(model.head.compute_logits(Features.from_encoded(turn.text, turn.encoded)))
        for tag, tag_columns in columns.items():
            window_scores = scores[:, tag_columns].max(axis=1, initial=0)
            window = int(window_scores.argmax())
            if (score := round(float(window_scores[window]), 3)) >= _MIN_SCORE:
                text = turn.text[slice(*turn.encoded.spans[window])]
                turns_by_tag[tag].append(
                    SupportingTurn(turn=index, turn_id=turn.id, score=score, text=text)
                )
    return {
        tag: sorted(matches, key=lambda s: -s.score)[:_MAX_TURNS]
        for tag, matches in turns_by_tag.items()
    }
