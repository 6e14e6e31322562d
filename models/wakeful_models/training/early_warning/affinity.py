"""Builds the word affinity network: step 1 of the early-warning paper.

The paper does not say which pairs earn a link. We give each word its strongest few of each kind.
We read only the seeker's words, as only those are ever scored.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from wakeful_models.core.arrays import Floats
from wakeful_models.early_warning.blocks import BLOCK_MESSAGES, Chat
from wakeful_models.early_warning.network import CO_OCCURRENCE, SIMILARITY, WordNetwork
from wakeful_models.text.folding import fold
from wakeful_models.training.early_warning.cbow import train_cbow

MIN_CONVERSATIONS = 3
"""A word in fewer conversations may identify a person or place, so it is not stored."""

_MIN_CO_OCCURRENCES = 3
_LINKS_PER_WORD = {CO_OCCURRENCE: 30, SIMILARITY: 10}
_WORDS_PER_LINK = 10
_VECTOR_WIDTH = 128
_WORD2VEC_WORDS = 10_000_000
_BATCH_ROWS = 500
_MAX_DISCLOSURE_WORDS = 20

ChatWords = Mapping[Chat, Sequence[Sequence[str]]]
"""The words of each message of each chat."""
Affinities = Callable[[slice], Floats]
"""Maps a slice of word IDs to their affinities with all words."""


def choose_words(chats: ChatWords, max_word_count: int) -> list[str]:
    """The top words by TF-IDF summed over conversations, each in its commonest spelling."""
    spellings = Counter(word for messages in chats.values() for word in chain(*messages))
    keys = {spelling: fold(spelling) for spelling in spellings}
    conversations: dict[str, list[Sequence[str]]] = defaultdict(list)
    for chat, messages in chats.items():
        conversations[chat.id].extend(messages)
    conversation_counts = Counter(
        key for messages in conversations.values() for key in {keys[w] for w in chain(*messages)}
    )
    weights: dict[str, float] = defaultdict(float)
    display_forms: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        if conversation_counts[key := keys[spelling]] >= MIN_CONVERSATIONS:
            weights[key] += count * np.log((1 + len(conversations)) / conversation_counts[key])
            display_forms.setdefault(key, spelling)
    return [
        display_forms[key]
        for key in sorted(weights, key=lambda key: (-weights[key], key))[:max_word_count]
    ]


def build_network(chats: ChatWords, words: list[str]) -> WordNetwork:
    unlinked = WordNetwork(words, np.empty((0, 2), int), np.empty(0), np.empty(0, int))
    blocks = [
        block
        for messages in chats.values()
        for start in range(0, len(messages), BLOCK_MESSAGES)
        if (block := unlinked.lookup_words(chain(*messages[start : start + BLOCK_MESSAGES])))
    ]
    vectors = _train_word_vectors(blocks, len(words))
    graph: nx.Graph[int] = nx.empty_graph(len(words))
    measures: dict[int, Affinities] = {
        CO_OCCURRENCE: _build_npmi(blocks, len(words)),
        SIMILARITY: lambda rows: vectors[rows] @ vectors.T,
    }
    for kind, measure in measures.items():
        # A small network must stay sparse, or every word would be one step from every other.
        max_link_count = min(_LINKS_PER_WORD[kind], len(words) // _WORDS_PER_LINK)
        for word, other, affinity in _iter_strongest_links(measure, len(words), max_link_count):
            link = graph.get_edge_data(word, other) or {"affinity": 0, "kind": 0}
            affinity = max(affinity, link["affinity"])
            graph.add_edge(word, other, affinity=affinity, kind=link["kind"] | kind)
    _connect_components(graph, vectors)
    links = list(graph.edges(data=True))
    return WordNetwork(
        words,
        np.array([(word, other) for word, other, _ in links]),
        np.array([link["affinity"] for *_, link in links]).clip(0, 1),
        np.array([link["kind"] for *_, link in links]),
    )


def find_disclosure_words(network: WordNetwork, chats: ChatWords) -> list[int]:
    """Return the IDs of the words most specific to disclosures: the targets of the paths."""
    total_counts, disclosure_counts = np.zeros((2, len(network.words)))
    for chat, messages in chats.items():
        for index, message in enumerate(messages):
            word_ids = network.lookup_words(message)
            total_counts[word_ids] += 1
            if index == chat.disclosure:
                disclosure_counts[word_ids] += 1
    # Additive smoothing, so that a rare word in a single disclosure does not rank first.
    shares = disclosure_counts / (total_counts + 20)
    best = np.argsort(-shares, kind="stable")[:_MAX_DISCLOSURE_WORDS]
    return [int(word) for word in best if shares[word] >= shares[best[0]] / 3]


def _train_word_vectors(blocks: list[list[int]], count: int) -> Floats:
    # A small corpus needs more epochs to converge.
    epochs = int(np.clip(_WORD2VEC_WORDS // sum(map(len, blocks)), 3, 10))
    vectors = train_cbow(blocks, count, _VECTOR_WIDTH, epochs)
    # Remove the common mean direction, which would inflate every cosine.
    vectors -= vectors.mean(axis=0)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _build_npmi(blocks: list[list[int]], count: int) -> Affinities:
    """Normalised pointwise mutual information, of sharing a block."""
    distinct = [np.unique(block) for block in blocks]
    columns, starts = np.concatenate(distinct), np.cumsum([0, *map(len, distinct)])
    shape = (len(blocks), count)
    present = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
    by_word, total = present.T.tocsr(), len(blocks) + 1
    shares = by_word.sum(axis=1) / total

    def measure(rows: slice) -> Floats:
        joint_counts = (by_word[rows] @ present).toarray()
        share = np.maximum(joint_counts, 1) / total
        information = np.log(share / (shares[rows, None] * shares)) / -np.log(share)
        return np.asarray(np.where(joint_counts >= _MIN_CO_OCCURRENCES, information, 0))

    return measure


def _iter_strongest_links(
    measure: Affinities, count: int, max_link_count: int
) -> Iterator[tuple[int, int, float]]:
    for start in range(0, count, _BATCH_ROWS):
        for word, row in enumerate(measure(slice(start, start + _BATCH_ROWS)), start):
            row[word] = 0
            for other in np.argpartition(-row, max_link_count)[:max_link_count]:
                if row[other] > 0:
                    yield word, int(other), float(row[other])


def _connect_components(graph: nx.Graph[int], vectors: Floats) -> None:
    """Link each small component to the largest. Dropping one could drop a whole language."""
    largest_component, *other_components = sorted(
        map(sorted, nx.connected_components(graph)), key=len, reverse=True
    )
    for component in other_components:
        similarities = vectors[component] @ vectors[largest_component].T
        word, other = np.unravel_index(similarities.argmax(), similarities.shape)
        graph.add_edge(
            component[word], largest_component[other], affinity=similarities.max(), kind=SIMILARITY
        )
