"""Refines a tag model, fitted on single messages and posts, for whole conversations.

The mention logits get a residual fitted on dialogue turns. Of the pooling weights, only those that
grow with the turn count are refitted, so a single post is pooled as before.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wakeful_models.core.arrays import Floats
from wakeful_models.core.records import DEFAULT_TAGS, Priority, Role
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.heads.linear import Features, Head
from wakeful_models.tags.model import RISK_TAGS, TagModel, TagTotals
from wakeful_models.training.dataset import Dataset
from wakeful_models.training.dialogues import WHOLE_CHAT_KIND, Dialogue
from wakeful_models.training.heads import fit_head
from wakeful_models.training.logistic import fit_logistic
from wakeful_models.training.tags import concatenate_heads

# These kinds are labelled for every tag. The others were written for risk, and omit some.
_WEIGHTS_BY_KIND = {WHOLE_CHAT_KIND: 2.0, "topics": 2.0}
_DEFAULT_WEIGHT = 0.4
# The full residual costs accuracy on real posts, which are unlike model-written dialogues.
_RESIDUAL_SCALE = 0.5
# The columns of `TagTotals.compute_features` with the turn count, and their prior deviations.
_LENGTH_COLUMNS = [3, 4, 5]
_LENGTH_PRIOR_SCALES = np.array([0.05, 0.05, 0.3])
_FALLBACK_THRESHOLD = 0.1


def refine_starter_tags(directory: Path, dialogues: Sequence[Dialogue], encoder: Encoder) -> None:
    """Replace the tag model in `directory` with one refined on the dialogues not held out."""
    dialogues = [d for d in dialogues if not d.is_held_out]
    texts = list({text: None for dialogue in dialogues for text in list_seeker_texts(dialogue)})
    encodings = zip(texts, encoder.encode(texts, os.cpu_count() or 1), strict=True)
    features = {text: Features.from_encoded(text, encoded) for text, encoded in encodings}
    refine_tags(TagModel.load(directory), dialogues, features).save(directory)


def list_seeker_texts(dialogue: Dialogue) -> list[str]:
    return [turn.text for turn in dialogue.turns if turn.role == Role.SEEKER]


def refine_tags(
    model: TagModel, dialogues: Sequence[Dialogue], features: Mapping[str, Features]
) -> TagModel:
    """`model` has the default tags, and `features` has every seeker's text in `dialogues`."""
    tag_count = len(DEFAULT_TAGS)
    mention, gist = (model.head.select_columns(range(i, i + tag_count)) for i in (0, tag_count))
    data = _build_turn_dataset(dialogues, features)
    fitted = fit_head(data, mention, "Fitting tags on dialogues")
    pairs = zip(vars(mention).values(), vars(fitted.head).values(), strict=True)
    refined = Head(*(_interpolate(*pair) for pair in pairs))
    mention_logits = _interpolate(data.compute_logits(mention), fitted.held_out_logits)
    logits = np.hstack([mention_logits, data.compute_logits(gist)])
    pooling = _refit_pooling(model, dialogues, features, np.split(logits, data.starts[1:]))
    changes = {"pooling": pooling.round(4).tolist(), "fallback_threshold": _FALLBACK_THRESHOLD}
    return TagModel(model.metadata.model_copy(update=changes), concatenate_heads(refined, gist))


def _interpolate(original: Floats, fitted: Floats) -> Floats:
    return original + _RESIDUAL_SCALE * (fitted - original)


def _build_turn_dataset(dialogues: Sequence[Dialogue], features: Mapping[str, Features]) -> Dataset:
    bags, targets, weights = [], [], []
    for dialogue in dialogues:
        weight = _WEIGHTS_BY_KIND.get(dialogue.kind, _DEFAULT_WEIGHT)
        for index, turn in enumerate(dialogue.turns):
            if turn.role == Role.SEEKER:
                # A reply such as "yes" discloses only in context, which the head does not read.
                masked_tags = RISK_TAGS if index and "risk" in turn.labels else ()
                bags.append([features[turn.text]])
                targets.append([tag in turn.labels for tag in DEFAULT_TAGS])
                weights.append([weight * (tag not in masked_tags) for tag in DEFAULT_TAGS])
    return Dataset.from_bags(
        bags, np.array(targets, np.float32), np.array(weights), np.ones(len(bags), bool)
    )


def _refit_pooling(
    model: TagModel,
    dialogues: Sequence[Dialogue],
    features: Mapping[str, Features],
    turn_logits: Sequence[Floats],
) -> Floats:
    """Fit on the whole chats. `turn_logits` has out-of-fold logits for every seeker's turn."""
    rows, targets, remaining_logits = [], [], iter(turn_logits)
    for dialogue in dialogues:
        totals = TagTotals()
        for text in list_seeker_texts(dialogue):
            totals.add(next(remaining_logits), features[text].spans)
        if dialogue.kind == WHOLE_CHAT_KIND:
            is_at_risk = any("risk" in turn.labels for turn in dialogue.turns)
            rows.append(totals.compute_features(Priority.MEDIUM if is_at_risk else Priority.LOW))
            targets.append([tag in dialogue.tags for tag in DEFAULT_TAGS])
    pooling, labels = np.array(model.metadata.pooling), np.array(targets, np.float32)
    for index, tag_rows in enumerate(np.swapaxes(rows, 0, 1)):
        # Mirrored rows with flipped labels cancel the intercept, which single posts would share.
        inputs, offsets = tag_rows[:, _LENGTH_COLUMNS], tag_rows @ pooling[index, :, None]
        tag_labels = labels[:, index, None]
        coefficients, _ = fit_logistic(
            np.vstack([inputs, -inputs]) * _LENGTH_PRIOR_SCALES,
            np.vstack([tag_labels, 1 - tag_labels]),
            np.full((2 * len(inputs), 1), 0.5),
            np.vstack([offsets, -offsets]),
            1,
        )
        pooling[index, _LENGTH_COLUMNS] += coefficients[:, 0] * _LENGTH_PRIOR_SCALES
    return pooling
