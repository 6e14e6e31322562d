"""Fits the tag model: its head, how running totals become scores, and each tag's threshold."""

from collections.abc import Sequence

import numpy as np

from wakeful_models.core.arrays import Floats, sigmoid
from wakeful_models.heads.linear import Head
from wakeful_models.tags.model import (
    ABUSE_TAGS,
    DEFAULT_THRESHOLD,
    RISK_TAGS,
    TagMetadata,
    TagModel,
)
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.heads import Fitted, fit_head
from wakeful_models.training.logistic import fit_logistic

_DEFAULT_POOLING = (0.5, 0.0, 0.5, 0.1, -0.1)
# The prior standard deviation of each pooling weight around `_DEFAULT_POOLING`.
_PRIOR_SCALES = np.array([0.2, 0.2, 0.2, 0.05, 0.05, 0.3, 0.7, 0.7])
_THRESHOLDS = np.arange(0.2, 0.61, 0.05)
_PRIOR_POSITIVE_COUNT = 30


def fit_tag_head(data: Dataset, mention_prior: Head | None, gist_prior: Head | None) -> Fitted:
    mention = fit_head(data, mention_prior, "Fitting tags, turn by turn")
    gist = fit_head(data.average_bags(), gist_prior, "Fitting tags, as a whole")
    logits = np.hstack([mention.held_out_logits, gist.held_out_logits[data.owners]])
    return Fitted(concatenate_heads(mention.head, gist.head), logits)


def fit_pooling(
    tags: Sequence[str], features: Floats, targets: Floats, weights: Floats, encoder: str
) -> TagMetadata:
    """`features` holds each session's `TagTotals.compute_features`, from out-of-fold logits."""
    pooling, thresholds = [], {}
    default = np.pad(_DEFAULT_POOLING, (0, features.shape[2] - len(_DEFAULT_POOLING)))
    for index, tag in enumerate(tags):
        tag_features, column = features[:, index], np.s_[:, index : index + 1]
        coefficients, bias = fit_logistic(
            tag_features[:, :-1] * _PRIOR_SCALES,
            targets[column],
            weights[column],
            tag_features @ default[:, None],
            1,
        )
        row = default + np.append(coefficients[:, 0] * _PRIOR_SCALES, bias)
        pooling.append(row.round(4).tolist())
        thresholds[tag] = select_threshold(
            sigmoid(tag_features @ row), targets[:, index], weights[:, index]
        )
    return TagMetadata(encoder=encoder, thresholds=thresholds, pooling=pooling)


def add_safety_tags(model: TagModel, base: TagModel) -> TagModel:
    """Return `model` with the risk and abuse tags that it lacks, copied unchanged from `base`."""
    added = [
        t for t in (*RISK_TAGS, *ABUSE_TAGS) if t in base.head_tags and t not in model.head_tags
    ]
    indices = [base.head_tags.index(tag) for tag in added]
    heads = [
        source.head.select_columns([half * len(source.head_tags) + index for index in selected])
        for half in range(2)
        for source, selected in ((model, range(len(model.head_tags))), (base, indices))
        if selected
    ]
    metadata = model.metadata.model_copy(deep=True)
    metadata.thresholds |= {tag: base.metadata.thresholds[tag] for tag in added}
    metadata.pooling += [base.metadata.pooling[index] for index in indices]
    return TagModel(metadata, concatenate_heads(*heads))


def concatenate_heads(*heads: Head) -> Head:
    return Head(*map(np.hstack, zip(*(vars(head).values() for head in heads), strict=True)))


def select_threshold(scores: Floats, targets: Floats, weights: Floats) -> float:
    """Return the F1-optimal threshold, shrunk towards the default if positives are few."""
    y_pred = scores >= _THRESHOLDS[:, None]
    positives = float(targets @ weights)
    f1 = 2 * (y_pred @ (targets * weights)) / (y_pred @ weights + positives + 1e-9)
    evidence_weight = positives / (positives + _PRIOR_POSITIVE_COUNT)
    return round(
        float(
            evidence_weight * _THRESHOLDS[f1.argmax()] + (1 - evidence_weight) * DEFAULT_THRESHOLD
        ),
        2,
    )
