"""Adapts a bundle's heads to a helpline's own labelled sessions. The encoder stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wakeful_models.core.arrays import Floats, sigmoid
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.linear import Features
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.tags.model import TagModel, TagTotals
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.heads import MEMBERS
from wakeful_models.training.tags import fit_pooling, fit_tag_head


@dataclass(frozen=True)
class Session:
    messages: list[Features]
    assessment: Assessment

    @classmethod
    def from_turns(cls, turns: Sequence[EncodedTurn], assessment: Assessment) -> Session:
        seeker_turns = [(t.text, t.encoded) for t in turns if t.role == Role.SEEKER and t.encoded]
        return cls(
            [
                Features.from_encoded(text, encoded)
                for text, encoded in seeker_turns
                if encoded.spans
            ],
            assessment,
        )


@dataclass(frozen=True)
class HeldOutScores:
    """Out-of-fold scores, with shape (sessions, labels)."""

    y_true: Floats
    scores: Floats


def adapt_tags(
    bundle: Bundle,
    sessions: Sequence[Session],
    labels: Sequence[frozenset[str]],
    tags: list[str],
    names: Mapping[str, str],
) -> tuple[TagModel, HeldOutScores]:
    """Fit `tags`. A tag that `bundle` already has is initialised from its weights.

    So is a tag to which `names` maps one of the bundle's.
    """
    targets = np.array(
        [[tag in session_tags for tag in tags] for session_tags in labels], np.float32
    )
    kept, data = build_dataset(sessions, targets)
    known = bundle.tags.head_tags
    columns = {names[tag]: index for index, tag in enumerate(known) if tag in names}
    columns |= {tag: index for index, tag in enumerate(known)}
    priors = (
        bundle.tags.head.select_columns(
            [offset + columns[t] if t in columns else None for t in tags]
        )
        for offset in (0, len(known))
    )
    fitted = fit_tag_head(data, *priors)
    rows, row = [], 0
    for session in kept:
        totals = TagTotals()
        for message in session.messages:
            totals.add(fitted.held_out_logits[row : row + len(message.spans)], message.spans)
            row += len(message.spans)
        rows.append(totals.compute_features(session.assessment.risk.priority))
    features = np.array(rows)
    metadata = fit_pooling(tags, features, data.targets, data.weights, bundle.encoder.fingerprint)
    scores = sigmoid((features * metadata.pooling).sum(axis=2))
    metadata.fallback_threshold = bundle.tags.metadata.fallback_threshold
    return TagModel(metadata, fitted.head), HeldOutScores(data.targets, scores)


def build_dataset(sessions: Sequence[Session], targets: Floats) -> tuple[list[Session], Dataset]:
    kept_indices = [index for index, session in enumerate(sessions) if session.messages]
    kept, targets = [sessions[index] for index in kept_indices], targets[kept_indices]
    if len(kept) < 2 * MEMBERS or (targets == targets[0]).all():
        raise WakefulError(
            "Too few labelled conversations have a seeker's text to learn from. "
            "Check that the seeker's turns have the role `seeker`."
        )
    bags = [session.messages for session in kept]
    return kept, Dataset.from_bags(bags, targets, np.ones_like(targets), np.ones(len(kept), bool))
