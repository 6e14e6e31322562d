"""Multi-label logistic regression with a fixed logit offset."""

from typing import Any

import numpy as np
import torch

from wakeful_models.core.arrays import Floats

_MAX_ITERATIONS = 80


def fit_logistic(
    features: Any, targets: Floats, weights: Floats, offset: Floats, penalty: float
) -> tuple[Floats, Floats]:
    """Return coefficients of shape (features, labels) and biases. `features` may be sparse.

    scikit-learn has no `offset` parameter. With it, the L2 `penalty` shrinks the result towards the
    starter model instead of towards zero.
    """
    features = features.astype(np.float32)
    y, w, base = (torch.tensor(a, dtype=torch.float32) for a in (targets, weights, offset))
    coefficients = torch.zeros(features.shape[1], y.shape[1])
    bias = torch.zeros(y.shape[1])
    optimizer = torch.optim.LBFGS(
        [coefficients, bias],
        max_iter=_MAX_ITERATIONS,
        history_size=8,
        line_search_fn="strong_wolfe",
    )

    def compute_loss() -> torch.Tensor:
        logits = torch.from_numpy(features @ coefficients.numpy()) + bias + base
        errors = w * (logits.sigmoid() - y)
        coefficients.grad = torch.from_numpy(features.T @ errors.numpy()) + penalty * coefficients
        bias.grad = errors.sum(dim=0) + penalty * bias
        fit = torch.nn.functional.binary_cross_entropy_with_logits(logits, y, w, reduction="sum")
        return fit + penalty / 2 * (coefficients.square().sum() + bias.square().sum())

    optimizer.step(compute_loss)
    return coefficients.numpy(), bias.numpy()
