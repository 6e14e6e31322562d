"""Finds the counselor messages with the most influence on a prediction, by the paper's methods."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from wakeful_models.core.arrays import Floats, Mask, sigmoid
from wakeful_models.outcome.message import COUNSELOR, Message
from wakeful_models.outcome.weights import Weights

_MIN_CONFIDENCE = 0.8
# Of two messages, one always lies a standard deviation above their mean.
_MIN_MESSAGES = 3

Method = Literal["weight", "leave_one_out"]


class Influence(BaseModel):
    turn_index: int = Field(description="The turn's index in the session, from 0.")
    text: str
    improved: bool = Field(description="The session's predicted outcome.")
    methods: list[Method] = Field(description="Which of the two methods picked the message.")
    weight: float = Field(description="Its share of the counselor's weighted averages.")
    effect: float = Field(description="What it adds to the log odds of `improved`.")


def find_influences(
    weights: Weights, messages: Mapping[int, Message], balanced_logit: float
) -> list[Influence]:
    """Return [] unless the class-balanced probability exceeds `_MIN_CONFIDENCE`."""
    counselor_messages = {
        index: message for index, message in messages.items() if message.speaker == COUNSELOR
    }
    confidence = sigmoid(np.array(abs(balanced_logit)))
    if len(counselor_messages) < _MIN_MESSAGES or confidence <= _MIN_CONFIDENCE:
        return []
    exp_keys, values = np.array(
        [weights.project_message(message) for message in counselor_messages.values()]
    ).swapaxes(0, 1)
    exp_keys = exp_keys * weights.decays ** np.arange(len(counselor_messages))[::-1, None]
    shares = exp_keys / exp_keys.sum(axis=0)
    averages = (shares * values).sum(axis=0)
    # Only the message's words are left out. The session's length and timing stay as they were.
    effects = (shares * (values - averages) / np.maximum(1 - shares, 1e-12)).sum(axis=1)
    # Heads with decay below 1 would select the last messages regardless of content.
    attention = shares[:, (weights.decays == 1) & weights.keys[COUNSELOR].any(axis=0)].mean(axis=1)
    improved = balanced_logit > 0
    losses = np.logaddexp(0, (effects - balanced_logit) * (1 if improved else -1))
    masks: dict[Method, Mask] = {
        "weight": _find_outliers(attention),
        "leave_one_out": _find_outliers(losses),
    }
    return [
        Influence(
            turn_index=index,
            text=message.text,
            improved=improved,
            methods=methods,
            weight=round(attention[row], 4),
            effect=round(effects[row], 4),
        )
        for row, (index, message) in enumerate(counselor_messages.items())
        if (methods := [method for method, mask in masks.items() if mask[row]])
    ]


def _find_outliers(scores: Floats) -> Mask:
    # The epsilon prevents rounding errors from selecting among equal scores.
    return np.asarray(scores > scores.mean() + scores.std() + 1e-9)
