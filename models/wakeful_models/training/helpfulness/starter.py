"""Builds the starter's helpfulness model from Counsel Chat."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.helpfulness.model import HoldoutResult
from wakeful_models.helpfulness.speech import Exchange
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.training.helpfulness.card import format_results_table, write_card
from wakeful_models.training.helpfulness.counsel_chat import read_counsel_chat
from wakeful_models.training.helpfulness.fit import build_usable_sample, fit_model
from wakeful_models.training.helpfulness.sample import Rated
from wakeful_models.training.helpfulness.validation import (
    compute_spearman,
    predict_baselines,
)
from wakeful_models.training.helpfulness.word_lists import read_word_lists
from wakeful_models.training.progress import track_progress
from wakeful_models.transcripts.labels import Labelled

_BATCH_SIZE = 100
_ORIGIN = """\
[Counsel Chat](https://github.com/nbertagnolli/counsel-chat), collected by Nicolas Bertagnolli (MIT
licence): therapists' public answers in English. The labels are the votes of the site's readers. It
is not helpline chat. The word lists and seed words are model-written.

## Unseen questions

A hash of the question kept {count} answers to {questions} questions out of all training and tuning.

{table}"""
_LIMITS = """\
Most answers have no votes, and votes
follow page views, which the model never sees. A few therapists wrote many of the answers, so
`counselor.wording` may partly recognise a popular writer. It has seen no Chinese and no whole
session, and its scores for those say so."""


def rebuild_starter(
    examples_directory: Path, public_directory: Path, turn_pipeline: TurnPipeline, directory: Path
) -> None:
    """`examples_directory` is unused: no model-written example has votes."""
    lists = read_word_lists()
    train, test = (
        build_usable_sample("Counsel Chat", _encode_ratings(split, turn_pipeline), lists)
        for split in read_counsel_chat(public_directory)
    )
    fit = fit_model(train, lists, turn_pipeline.encoder)
    scores = np.array(
        [
            fit.model.compute_score(fit.model.extract_features(rated.exchange))
            for rated in test.rated
        ]
    )
    trial = HoldoutResult(
        model=round(compute_spearman(test.labels, scores), 4),
        length_alone=round(
            compute_spearman(test.labels, predict_baselines(test)["length alone"]), 4
        ),
    )
    metadata = fit.model.metadata.model_copy(update={"starter": True, "trial": trial})
    replace(fit.model, metadata=metadata).save(directory)
    table = format_results_table(test, {"This model": scores})
    origin = _ORIGIN.format(count=len(scores), questions=test.questions.max() + 1, table=table)
    write_card(directory, fit, train, turn_pipeline.matcher.segmenter, origin, _LIMITS)


def _encode_ratings(split: Labelled[float], turn_pipeline: TurnPipeline) -> Sequence[Rated]:
    texts = list(
        {turn.text: None for conversation in split.conversations for turn in conversation.turns}
    )
    encoded: dict[str, Encoded | None] = {}
    for start in track_progress(range(0, len(texts), _BATCH_SIZE), "Encoding Counsel Chat"):
        batch = texts[start : start + _BATCH_SIZE]
        encoded.update(zip(batch, turn_pipeline.encode(batch, os.cpu_count() or 1), strict=True))
    turns = (
        [
            EncodedTurn(None, turn.role, turn.text, None, encoded[turn.text])
            for turn in conversation.turns
        ]
        for conversation in split.conversations
    )
    exchanges = (Exchange.from_turns(item, turn_pipeline.matcher.segmenter) for item in turns)
    return [Rated(item, "en", label) for item, label in zip(exchanges, split.labels, strict=True)]
