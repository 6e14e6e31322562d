"""A random forest as plain arrays, so that serving needs only numpy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wakeful_models.core.arrays import Floats, Indices

LEAF = -1


@dataclass(frozen=True)
class Forest:
    """Arrays of shape (trees, nodes). The prediction is the sum of the leaves reached."""

    left: Indices
    right: Indices
    column: Indices
    number: Floats
    """A split's threshold, or a leaf's value."""
    cover: Floats
    """The weight of the training examples that reached the node, which SHAP needs."""

    @classmethod
    def create_empty(cls, trees: int = 0, nodes: int = 1) -> Forest:
        left, right, column = np.full((3, trees, nodes), LEAF, np.int16)
        number, cover = np.zeros((2, trees, nodes), np.float32)
        return cls(left, right, column, number, cover)

    @property
    def used_columns(self) -> Indices:
        return np.unique(self.column[self.left != LEAF])

    def is_valid(self, column_count: int) -> bool:
        """Check shapes, and that child indices exceed their parent's, so that traversal ends."""
        if self.left.ndim != 2 or any(array.shape != self.left.shape for array in self.arrays):
            return False
        splits, size = self.left != LEAF, self.left.shape[1]
        children = np.stack([self.left[splits], self.right[splits]])
        columns = self.used_columns
        return bool(
            ((children > np.nonzero(splits)[1]) & (children < size)).all()
            and ((columns >= 0) & (columns < column_count)).all()
        )

    def predict(self, row: Floats) -> float:
        left, right, column, number = self._flat
        nodes = np.arange(0, self.left.size, self.left.shape[1])
        while True:
            next_nodes = np.where(row[column[nodes]] <= number[nodes], left[nodes], right[nodes])
            if (next_nodes == nodes).all():
                return float(number[nodes].sum(dtype=np.float64))
            nodes = next_nodes

    @property
    def arrays(self) -> tuple[Indices | Floats, ...]:
        return self.left, self.right, self.column, self.number, self.cover

    @cached_property
    def _flat(self) -> tuple[Indices, Indices, Indices, Floats]:
        """All trees flattened, with each leaf as its own child, for vectorised traversal."""
        node_ids = np.arange(self.left.size).reshape(self.left.shape)
        is_leaf = self.left == LEAF
        left, right = (
            np.where(is_leaf, node_ids, node_ids[:, :1] + children)
            for children in (self.left, self.right)
        )
        column = np.where(is_leaf, 0, self.column).astype(np.intp)
        return left.ravel(), right.ravel(), column.ravel(), self.number.ravel()
