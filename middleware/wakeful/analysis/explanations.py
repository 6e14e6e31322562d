"""Explanations of the predictions, computed on request from the stored vectors."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from wakeful.analysis.analyzer import Analyzer
from wakeful.schemas.result import Result
from wakeful_models.core.records import Role
from wakeful_models.early_warning.model import EarlyWarningModel
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.outcome.influence import Influence
from wakeful_models.outcome.model import OutcomeModel
from wakeful_models.tags.support import SupportingTurn, find_supporting_turns


class Explanations(BaseModel):
    tags: dict[str, list[SupportingTurn]] = Field(description="For each suggested tag.")
    word_paths: list[list[str]] = Field(description="Behind the early warning.")
    influential: list[Influence] = Field(description="Counselor messages, once it has closed.")


def build_explanations(
    analyzer: Analyzer, result: Result, turns: Sequence[EncodedTurn]
) -> Explanations:
    bundle, segmenter = analyzer.bundle, analyzer.turn_pipeline.matcher.segmenter
    warning = bundle.get_predictor(EarlyWarningModel) if result.early_warning else None
    outcome = bundle.get_predictor(OutcomeModel) if result.status == "closed" else None
    seeker_texts = [turn.text for turn in turns if turn.role == Role.SEEKER]
    return Explanations(
        tags=find_supporting_turns(bundle.tags, turns, result.suggested_tags),
        word_paths=warning.find_paths(seeker_texts, segmenter) if warning else [],
        influential=outcome.find_influential_turns(turns) if outcome else [],
    )
