"""Exports the word affinity network for Gephi."""

from collections.abc import Sequence
from pathlib import Path

import networkx as nx

from wakeful_models.early_warning.network import CO_OCCURRENCE, SIMILARITY, WordNetwork

_KIND_NAMES = {
    CO_OCCURRENCE: "co-occurrence",
    SIMILARITY: "similarity",
    CO_OCCURRENCE | SIMILARITY: "both",
}


def write_gexf(network: WordNetwork, disclosure_words: Sequence[int], path: Path) -> None:
    """A link's weight is its affinity."""
    graph: nx.Graph[int] = nx.Graph()
    for word_id, word in enumerate(network.words):
        graph.add_node(word_id, label=word, disclosure=word_id in disclosure_words)
    for (source_id, target_id), affinity, kind in zip(
        network.links.tolist(), network.affinities.tolist(), network.kinds.tolist(), strict=True
    ):
        # Gephi drops a link of weight 0.
        weight = max(round(affinity, 3), 0.001)
        graph.add_edge(source_id, target_id, weight=weight, relation=_KIND_NAMES[kind])
    nx.write_gexf(graph, path)
