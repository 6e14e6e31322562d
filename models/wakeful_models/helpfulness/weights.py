"""The helpfulness model's weights and their safetensors file."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from wakeful_models.core.arrays import Floats
from wakeful_models.core.errors import WakefulError
from wakeful_models.heads.linear import WEIGHTS_FILE
from wakeful_models.helpfulness.forest import Forest
from wakeful_models.helpfulness.linear_features import LinearFeatureModel
from wakeful_models.text.ngrams import BUCKETS


@dataclass(frozen=True)
class LinearTerms:
    """The linear part of a score. Each array has one value per cue."""

    slopes: Floats
    means: Floats
    lowest: Floats
    highest: Floats

    def clip_to_range(self, row: Floats) -> Floats:
        """Clip `row` to the training range, as very short replies have extreme word rates."""
        return np.minimum(np.maximum(row, self.lowest), self.highest)

    def compute_effects(self, row: Floats) -> Floats:
        return self.slopes * (self.clip_to_range(row) - self.means)


@dataclass(frozen=True)
class Weights:
    """Represents any of the five regressors; a linear one has an empty forest."""

    line: LinearTerms
    forest: Forest
    linear_features: LinearFeatureModel

    def save(self, directory: Path) -> None:
        tensors = {
            field.name: np.ascontiguousarray(getattr(component, field.name))
            for component in (self.line, self.forest, self.linear_features)
            for field in fields(component)
        }
        (directory / WEIGHTS_FILE).write_bytes(save(tensors))

    @classmethod
    def load(cls, directory: Path, cue_count: int) -> Self:
        path = directory / WEIGHTS_FILE
        try:
            tensors = load_file(path)

            def get_arrays(component: type) -> list[Any]:
                return [tensors[field.name] for field in fields(component)]

            weights = cls(
                LinearTerms(*get_arrays(LinearTerms)),
                Forest(*get_arrays(Forest)),
                LinearFeatureModel(*get_arrays(LinearFeatureModel)),
            )
        except OSError, SafetensorError, KeyError, ValueError:
            raise WakefulError(f"{path} is missing or damaged. Copy the bundle again.") from None
        if not (
            all(np.isfinite(tensor).all() for tensor in tensors.values())
            and all(array.shape == (cue_count,) for array in get_arrays(LinearTerms))
            and weights.linear_features.wording.shape == (BUCKETS,)
            and weights.forest.is_valid(cue_count)
        ):
            raise WakefulError(f"{path} does not fit its model.json. Train the bundle again.")
        return weights
