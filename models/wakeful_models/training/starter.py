"""Builds the starter bundle from the model-written examples and the public sets."""

import os
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from rich.progress import track

from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.encoder.runtime import Encoded, Encoder
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.endings.model import EndingMetadata, EndingModel
from wakeful_models.heads.linear import Features
from wakeful_models.risk.session import IndexedTurn, RiskRule, SessionRisk
from wakeful_models.risk.signals import SIGNALS, RiskMetadata, RiskModel, Signal
from wakeful_models.tags.model import TagModel, TagTotals
from wakeful_models.training.adapter import tune_encoder
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.dialogue_tags import refine_starter_tags
from wakeful_models.training.dialogues import read_dialogues
from wakeful_models.training.examples import Example, read_written_examples
from wakeful_models.training.heads import fit_head
from wakeful_models.training.public import read_public_sets
from wakeful_models.training.tags import fit_pooling, fit_tag_head

_BATCH_SIZE = 500
# A forum's name is a weak label for risk, and the stress sentences are many and alike.
_RISK_WEIGHTS = {"reddit": 0.4, "sad": 0.4, "sentences": 0.6, "psysuicide": 1.5}
_TAG_WEIGHTS = {"sad": 0.3}
_SYNTHETIC_CHAT_COUNT = 1_500
_SESSION_LEVEL_TAGS = frozenset({"did_not_engage", "testing", "prank"})

Pairs = list[tuple[Example, Features]]


def rebuild_bundle(
    examples_directory: Path,
    public_directory: Path,
    encoder_name: str,
    epochs: int,
    directory: Path,
) -> None:
    examples = read_written_examples(examples_directory) + read_public_sets(public_directory)[0]
    dialogues = read_dialogues(examples_directory.parent / "dialogues")
    if epochs:
        tune_encoder(
            encoder_name, [e for e in examples if not e.held_out], directory / "encoder", epochs
        )
    # The heads learn from the exported encoder, so they see the vectors that serving will.
    encoder = Encoder(EncoderSpec(directory / "encoder"))
    fit_starter_heads(examples, encode_examples(encoder, examples), encoder.fingerprint, directory)
    refine_starter_tags(directory / "tags", dialogues, encoder)


def encode_examples(encoder: Encoder, examples: Sequence[Example]) -> list[Encoded]:
    return [
        encoded
        for start in track(range(0, len(examples), _BATCH_SIZE), "Encoding")
        for encoded in encoder.encode(
            [example.text for example in examples[start : start + _BATCH_SIZE]], os.cpu_count() or 1
        )
    ]


def fit_starter_heads(
    examples: Sequence[Example], encoded: Sequence[Encoded], encoder: str, directory: Path
) -> None:
    messages = [
        Features.from_encoded(e.text, windows) for e, windows in zip(examples, encoded, strict=True)
    ]
    pairs = list(zip(examples, messages, strict=True))

    endings = EndingMetadata(encoder=encoder)
    _, data = _build_dataset(pairs, endings.groups, _RISK_WEIGHTS)
    EndingModel(endings, fit_head(data, None, "Fitting endings").head).save(directory / "endings")

    _, data = _build_dataset(pairs, SIGNALS, _RISK_WEIGHTS)
    risk = RiskModel(
        RiskMetadata(role="auxiliary", encoder=encoder), fit_head(data, None, "Fitting risk").head
    )
    risk.save(directory / "risk")

    _fit_tags(*_build_dataset(pairs, DEFAULT_TAGS, _TAG_WEIGHTS), risk).save(directory / "tags")


def _fit_tags(pairs: Pairs, data: Dataset, risk: RiskModel) -> TagModel:
    fitted = fit_tag_head(data, None, None)
    logits = np.split(fitted.held_out_logits, data.starts[1:])
    features, targets, weights = [], [], []
    for session in _build_sessions([example for example, _ in pairs]):
        totals, session_risk = TagTotals(), SessionRisk()
        for index in session:
            example, message = pairs[index]
            totals.add(logits[index], message.spans)
            session_risk.add_seeker_turn(
                risk.find_signals(message), IndexedTurn(0, None, example.text), RiskRule()
            )
        features.append(totals.compute_features(session_risk.priority))
        targets.append(data.targets[session].max(axis=0))
        weights.append(data.weights[session[0]] * (1 if len(session) == 1 else 0.3))
    arrays = (np.array(features), np.array(targets), np.array(weights))
    return TagModel(fit_pooling(DEFAULT_TAGS, *arrays, risk.metadata.encoder), fitted.head)


def _build_dataset(
    pairs: Pairs, labels: Sequence[str], source_weights: dict[str, float]
) -> tuple[Pairs, Dataset]:
    """Return the examples for which any of `labels` is known, and their dataset."""
    selected = [
        (e, message) for e, message in pairs if message.spans and e.known.intersection(labels)
    ]
    targets = np.array([[x in e.labels for x in labels] for e, _ in selected], np.float32)
    known = np.array([[x in e.known for x in labels] for e, _ in selected], np.float32)
    weights = known * [[source_weights.get(e.source, 1.0)] for e, _ in selected]
    unseen = np.array([e.held_out for e, _ in selected])
    return selected, Dataset.from_bags(
        [[message] for _, message in selected], targets, weights, unseen
    )


def _build_sessions(examples: Sequence[Example]) -> Iterator[list[int]]:
    """Each held-out text alone, and chats put together from held-out messages and small talk."""
    held_out = [index for index, example in enumerate(examples) if example.held_out]
    # The encoder saw few of the posts, and each at most in part, so all of them can serve.
    yield from ([i] for i, e in enumerate(examples) if e.held_out or e.source == "reddit")
    rng = random.Random(0)
    written = [i for i in held_out if examples[i].source in {"written", "answers"}]
    tags = {i: examples[i].labels.intersection(DEFAULT_TAGS) for i in written}
    small_talk = [i for i in written if examples[i].labels <= {Signal.YES, Signal.NO}]
    concerns = [i for i in written if tags[i] and not tags[i] & _SESSION_LEVEL_TAGS]
    no_concerns = [i for i in written if tags[i] & _SESSION_LEVEL_TAGS]
    for _ in range(_SYNTHETIC_CHAT_COUNT):
        if no_concerns and rng.random() < 0.1:
            yield [rng.choice(no_concerns), *rng.choices(small_talk, k=rng.randint(1, 2))]
        else:
            chosen = rng.choices(concerns, k=rng.randint(1, 3))
            yield chosen + rng.choices(small_talk, k=rng.choice([1, 2, 4, 8, 16, 30]))
