"""Exact SHAP values of a forest."""

import numpy as np

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.helpfulness.forest import LEAF, Forest


class ForestExplainer:
    def __init__(self, forest: Forest) -> None:
        # Importing shap takes seconds, which a report without this section should not spend.
        import shap

        trees = [_convert_tree(forest, index) for index in range(len(forest.left))]
        self._explainer = shap.TreeExplainer({"trees": trees}) if trees else None
        leaves = (forest.left == LEAF) * forest.cover / forest.cover[:, :1]
        self.base = float((leaves * forest.number).sum())

    def compute_values(self, rows: Floats) -> Floats:
        """Return shape (rows, cues). A row's values and `base` sum to the forest's prediction."""
        if self._explainer is None:
            return np.zeros(rows.shape)
        return np.asarray(self._explainer.shap_values(rows.astype(np.float64)))


def _convert_tree(forest: Forest, index: int) -> dict[str, Floats | Indices]:
    """Return tree `index` in shap's format, without padding nodes."""
    is_node = forest.cover[index] > 0
    left, right, column, number, cover = (array[index, is_node] for array in forest.arrays)
    return {
        "children_left": left,
        "children_right": right,
        "children_default": left,
        "features": column,
        "thresholds": number.astype(np.float64),
        "values": np.where(left == LEAF, number, 0).astype(np.float64)[:, None],
        "node_sample_weight": cover.astype(np.float64),
    }
