"""Fits the starter on model-written conversations, and measures it on real ones."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track
from sklearn.metrics import roc_auc_score

from wakeful_models.core.arrays import Floats, Mask
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation, MarkedTurn, Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.outcome.message import Message, read_messages
from wakeful_models.outcome.model import MIN_STARTER_AUROC, OutcomeModel
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.training.outcome.card import write_card
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.labels import Outcomes, read_outcomes
from wakeful_models.training.outcome.sessions import Sample, Session
from wakeful_models.training.public_chats import read_esconv
from wakeful_models.transcripts.source import Source, SourceRecord

# A written conversation shows its outcome plainly. Real ones do not: the paper gets a third wrong.
_LABEL_NOISE = 0.15
_ROLES = {"s": Role.SEEKER, "c": Role.COUNSELOR}
_LABELS = {"improved": True, "not_improved": False}

_DATA = """\
It learnt from {count} model-written, model-labelled conversations (`models/examples/outcome`),
most in English and some in Mandarin, Cantonese, French and Dutch. It reads only what was said,
not a session's length or timing.

It was measured on ESConv (Liu et al. 2021, github.com/thu-coai/Emotional-Support-Conversation,
CC BY-NC 4.0), whose seekers rated their own distress before and after. ESConv is support chat
between crowd workers, not helpline chat. No weight was fitted on it."""
_RESULTS = """\
On ESConv's `valid` part and every second chat of `failed`: {improved} improved, {others} not.
The recipe was chosen on the rest of ESConv. With so few that did not improve, these are rough.

| Model | AUROC |
|---|---|
| This model | {ours:.3f} |
| Length alone | {length:.3f} |

It is switched {switch}: a starter needs {least} here to give predictions."""
_LIMITS = """\
Its probabilities are not calibrated on real people, and take half of all sessions to improve.
Only English was measured. Use it to order sessions for review, and train your own once you have
questionnaires."""


def rebuild_starter(
    examples_directory: Path, public_directory: Path, turn_pipeline: TurnPipeline, directory: Path
) -> None:
    """`examples_directory` is models/examples; `directory` is the component's output."""
    holdout, sample = (
        read_esconv_holdout(public_directory),
        read_sample(read_written(examples_directory / "outcome"), turn_pipeline),
    )
    # Real chats are all longer than written ones, so length would only make every one look good.
    sessions = [
        replace(session, flow=np.full_like(session.flow, np.nan)) for session in sample.sessions
    ]
    sample = replace(sample, sessions=sessions)
    fitted = fit_outcome(sample, turn_pipeline.encoder.fingerprint, _LABEL_NOISE).model
    OutcomeModel(fitted.metadata.model_copy(update={"starter": True}), fitted.weights).save(
        directory
    )
    # Measured as it will be served, with its weights rounded.
    model = OutcomeModel.load(directory)
    improved, logits, lengths = score_holdout(model, holdout, turn_pipeline)
    auroc = round(roc_auc_score(improved, logits), 4)
    model.metadata.model_copy(update={"real_auroc": auroc}).write(directory)
    results = _RESULTS.format(
        improved=improved.sum(),
        others=(~improved).sum(),
        ours=auroc,
        length=roc_auc_score(improved, lengths),
        switch="on" if auroc >= MIN_STARTER_AUROC else "off",
        least=MIN_STARTER_AUROC,
    )
    write_card(directory, _DATA.format(count=len(sample.sessions)), results, _LIMITS)


def read_written(directory: Path) -> Outcomes:
    conversations = []
    for path in sorted(directory.glob("*/*.txt")):
        for number, block in enumerate(re.split(r"\n\s*\n", path.read_text("utf-8").strip()), 1):
            label, *lines = block.splitlines() or [""]
            turns, location = (
                [line.partition(": ") for line in lines],
                f"{path}, conversation {number}",
            )
            if label not in _LABELS or not all(role in _ROLES and text for role, _, text in turns):
                raise WakefulError(f"{location}: expected a label, then lines of `s: ` or `c: `.")
            conversations.append(
                Conversation(
                    id=f"{path.parent.name}/{path.stem}-{number}",
                    turns=[MarkedTurn(role=_ROLES[role], text=text) for role, _, text in turns],
                    labels={"improved": _LABELS[label]},
                )
            )
    return build_outcomes(str(directory), conversations)


def read_esconv_holdout(public_directory: Path) -> Outcomes:
    """Return the ESConv conversations that were not used for any modelling decision."""
    valid, failed = (
        read_esconv(public_directory / f"esconv/{x}.jsonl.gz") for x in ("valid", "failed")
    )
    return build_outcomes("ESConv", valid + failed[1::2])


def build_outcomes(name: str, conversations: Sequence[Conversation]) -> Outcomes:
    return read_outcomes(
        Source(name, lambda: (SourceRecord(name, conversation) for conversation in conversations))
    )


def read_sample(data: Outcomes, turn_pipeline: TurnPipeline) -> Sample:
    sessions = [Session.from_messages(messages) for messages in _iter_messages(data, turn_pipeline)]
    return Sample.from_outcomes(data, sessions)


def score_holdout(
    model: OutcomeModel, data: Outcomes, turn_pipeline: TurnPipeline
) -> tuple[Mask, Floats, Floats]:
    """Return the labels, logits and lengths of the sessions that the model can score."""
    rows = [
        (improved, model.compute_logit(state), sum(len(message.text) for message in messages))
        for improved, messages in zip(
            data.improved, _iter_messages(data, turn_pipeline), strict=True
        )
        if (state := model.build_state(messages)).flow.is_dialogue
    ]
    y_true, logits, lengths = np.array(rows).T
    return y_true > 0, logits, lengths


def _iter_messages(data: Outcomes, turn_pipeline: TurnPipeline) -> Iterator[list[Message]]:
    for conversation in track(data.conversations, "Encoding", console=Console(stderr=True)):
        encoded = turn_pipeline.encode(
            [turn.text for turn in conversation.turns], os.cpu_count() or 1
        )
        turns = [
            EncodedTurn(
                None, turn.role, turn.text, turn.at.timestamp() if turn.at else None, encoding
            )
            for turn, encoding in zip(conversation.turns, encoded, strict=True)
        ]
        yield list(read_messages(turns).values())
