"""The paper's explanation: the shortest paths from a block's words to those of disclosures."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from wakeful_models.core.arrays import Indices
from wakeful_models.early_warning.network import WordNetwork

_MAX_PATH_COUNT = 5
# SciPy takes a length of zero for no link.
_MIN_EDGE_LENGTH = 0.001


def find_shortest_paths(
    network: WordNetwork, block: Indices, targets: Sequence[int]
) -> list[list[str]]:
    """Return paths from distinct words of `block`, shortest first. Edge length is 1 - affinity."""
    vocabulary_size = len(network.words)
    lengths = np.maximum(1 - network.affinities.astype(float), _MIN_EDGE_LENGTH)
    graph = csr_array(
        (lengths, tuple(network.links.T.astype(np.int32))), shape=(vocabulary_size, vocabulary_size)
    )
    distances, predecessors, _ = dijkstra(
        graph, directed=False, indices=targets, min_only=True, return_predecessors=True
    )
    paths = []
    for word in block[np.argsort(distances[block], kind="stable")][:_MAX_PATH_COUNT]:
        path = [word]
        while predecessors[path[-1]] >= 0:
            path.append(predecessors[path[-1]])
        paths.append([network.words[word_id] for word_id in path])
    return paths
