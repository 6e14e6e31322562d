"""Aggregates SHAP values over many conversations. It identifies no counselor."""

from collections.abc import Callable, Sequence

import numpy as np
from pydantic import BaseModel, Field

from wakeful_models.core.arrays import Floats
from wakeful_models.helpfulness.coaching import Coach, Explanation
from wakeful_models.helpfulness.cues import Cue
from wakeful_models.helpfulness.styles import STYLES, Cluster, find_clusters

_STYLE_OF = {name: style for style, names in STYLES.items() for name in names}


class Importance(BaseModel):
    cue: str
    strength: float = Field(description="The mean absolute SHAP value.")
    direction: float = Field(description="The correlation of the cue with its SHAP value.")


class Cumulative(BaseModel):
    """The paper's sums: of each cue's mean positive SHAP value, and of its mean negative one."""

    positive: float
    negative: float
    share: float = Field(description="Of the same sums over all cues.")


class Overview(BaseModel):
    count: int
    cues: list[Importance]
    by_source: dict[str, Cumulative]
    by_type: dict[str, Cumulative]
    styles: dict[str, Cumulative]
    clusters: list[Cluster]


class Summary:
    """Accumulates the numeric values of explanations, one at a time."""

    def __init__(self, coach: Coach) -> None:
        self._cues = coach.cues
        self._names = [cue.name for cue in coach.cues]
        self._rows: list[Floats] = []

    def add(self, explanation: Explanation) -> None:
        self._rows.append(
            np.array([[explanation.shap[n], explanation.values[n]] for n in self._names])
        )

    def build_overview(self) -> Overview:
        """Return the overview, with every list and mapping sorted by descending magnitude."""
        table = np.reshape(self._rows, (len(self._rows), len(self._cues), 2))
        return _build_overview(self._cues, table[..., 0], table[..., 1])


def _build_overview(cues: Sequence[Cue], effects: Floats, values: Floats) -> Overview:
    names = [cue.name for cue in cues]
    positive, negative = (
        (effects * sign).sum(axis=0) / np.maximum(sign.sum(axis=0), 1)
        for sign in (effects > 0, effects < 0)
    )
    total_effect = max((positive - negative).sum(), 1e-9)

    def sum_by(key: Callable[[Cue], str | None]) -> dict[str, Cumulative]:
        keys, sums = [key(cue) for cue in cues], {}
        for name in filter(None, dict.fromkeys(keys)):
            mask = [other == name for other in keys]
            positive_sum, negative_sum = positive[mask].sum(), negative[mask].sum()
            sums[name] = Cumulative(
                positive=round(positive_sum, 4),
                negative=round(negative_sum, 4),
                share=round((positive_sum - negative_sum) / total_effect, 4),
            )
        return dict(sorted(sums.items(), key=lambda item: -item[1].share))

    importances = (
        map(_compute_importance, names, effects.T, values.T, strict=True) if len(effects) else ()
    )
    return Overview(
        count=len(effects),
        cues=sorted(importances, key=lambda importance: -importance.strength),
        by_source=sum_by(lambda cue: cue.source),
        by_type=sum_by(lambda cue: cue.group),
        styles=sum_by(lambda cue: _STYLE_OF.get(cue.name)),
        clusters=find_clusters(names, effects),
    )


def _compute_importance(name: str, effects: Floats, values: Floats) -> Importance:
    direction = np.corrcoef(effects, values)[0, 1] if np.ptp(effects) and np.ptp(values) else 0.0
    strength = round(float(np.abs(effects).mean()), 5)
    return Importance(cue=name, strength=strength, direction=round(direction, 2))
