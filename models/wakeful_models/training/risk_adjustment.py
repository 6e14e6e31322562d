"""Fits a correction to the detector's risk logit on a helpline's own labelled sessions."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from wakeful_models.core.arrays import sigmoid
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.risk.scoring import compute_base_logit
from wakeful_models.risk.signals import RiskModel
from wakeful_models.training.adaptation import HeldOutScores, Session, build_dataset
from wakeful_models.training.heads import fit_head


def fit_risk_adjustment(
    model: RiskModel,
    sessions: Sequence[Session],
    turn_scores: Sequence[Iterable[tuple[EncodedTurn, float]]],
    at_risk: Sequence[bool],
) -> tuple[RiskModel, HeldOutScores]:
    """Return `model` with an adjustment column, added to any that it has.

    `turn_scores` holds each session's turns, with their risk scores under `model`.
    """
    offsets = [
        compute_base_logit(score)
        for turn, score in chain(*turn_scores)
        if turn.role == Role.SEEKER and turn.encoded
        for _ in turn.encoded.spans
    ]
    _, data = build_dataset(sessions, np.array(at_risk, np.float32)[:, None])
    fitted = fit_head(data, None, "Fitting risk", np.array(offsets, np.float32)[:, None])

    signal_count = len(model.metadata.signals)
    previous = signal_count if model.metadata.role == "adjusted" else None
    head = model.head.select_columns([*range(signal_count), previous])
    for weights, adjustment in zip(vars(head).values(), vars(fitted.head).values(), strict=True):
        weights[..., -1] += adjustment[..., 0]
    held_out = HeldOutScores(data.targets, sigmoid(data.compute_peaks(fitted.held_out_logits)))
    return RiskModel(model.metadata.model_copy(update={"role": "adjusted"}), head), held_out
