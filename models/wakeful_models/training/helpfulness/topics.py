"""Finds the topics of symptoms and of factors, by seed words, embeddings and k-means.

The paper trains Word2Vec on 20,000 posts and has people check the words. We embed words with the
shared encoder, which needs no large corpus and puts English and Chinese in one space.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from wakeful_models.core.arrays import Floats
from wakeful_models.core.yaml_files import read_yaml_mapping
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.helpfulness.cues import TOPIC_KINDS
from wakeful_models.helpfulness.lexicon import MAX_ENTRY_CHARS, Lexicon, WordLists
from wakeful_models.text.folding import fold
from wakeful_models.training.helpfulness.sample import Sample
from wakeful_models.training.helpfulness.word_lists import LISTS_DIRECTORY

_MIN_COSINE = 0.8
_MAX_WORDS = 2_000
# The words are stored in the bundle, so rare, possibly identifying ones are excluded.
_MIN_SEEKERS = 5
_TOPIC_COUNTS = range(4, 11)
_MAX_TEXTS = 1_500


def find_topics(sample: Sample, lexicon: Lexicon, encoder: Encoder) -> dict[str, WordLists]:
    listed = read_yaml_mapping(LISTS_DIRECTORY / "seeds.yml")
    kinds = {word: kind for kind in TOPIC_KINDS for word in fold(listed[kind]).split()}
    seeds, seeker_counts = list(kinds), _count_seekers_per_word(sample)
    function = lexicon.categories.index("function")
    candidates = [
        word
        for word, count in seeker_counts.most_common(_MAX_WORDS)
        if count >= _MIN_SEEKERS and word not in kinds and word.isalpha()
        if len(word) <= MAX_ENTRY_CHARS and not lexicon.count([word])[function]
    ]
    embedded = [e.vectors[0].astype(np.float32) for e in encoder.encode(seeds + candidates)]
    vectors = dict(zip(seeds + candidates, embedded, strict=True))
    seed_vectors = np.array(embedded[: len(seeds)])
    for word in candidates:
        cosines = seed_vectors @ vectors[word]
        if cosines.max() >= _MIN_COSINE:
            kinds[word] = kinds[seeds[cosines.argmax()]]
    texts = [side.words for rated in sample.rated for side in rated.exchange.sides]
    texts = texts[:: len(texts) // _MAX_TEXTS | 1]
    by_frequency = sorted(kinds, key=lambda word: -seeker_counts[word])
    return {
        kind: _cluster_words(
            {word: vectors[word] for word in by_frequency if kinds[word] == kind}, texts
        )
        for kind in TOPIC_KINDS
    }


def _count_seekers_per_word(sample: Sample) -> Counter[str]:
    """Return the number of distinct seekers in whose conversations each word occurs."""
    by_seeker: dict[int, dict[str, None]] = defaultdict(dict)
    for question, rated in zip(sample.questions, sample.rated, strict=True):
        for side in rated.exchange.sides:
            by_seeker[question].update(dict.fromkeys(side.words))
    return Counter(word for words in by_seeker.values() for word in words)


def _cluster_words(vectors: dict[str, Floats], texts: Sequence[list[str]]) -> WordLists:
    """Clusters the texts' mean word vectors. Each topic is named after its first word."""
    words = np.array(list(vectors.values()))
    words = normalize(words - words.mean(axis=0))
    rows = {word: row for row, word in enumerate(vectors)}
    mentioned = ([rows[word] for word in text if word in rows] for text in texts)
    # Each word also stands as a text, so that a small file, or a language it lacks, has topics.
    points = normalize(
        np.vstack([words, *(words[members].mean(axis=0) for members in mentioned if members)])
    )
    fits = (KMeans(count, n_init=2, random_state=0).fit(points) for count in _TOPIC_COUNTS)
    best = max(fits, key=lambda fit: silhouette_score(points, fit.labels_, metric="cosine"))
    topics = defaultdict(list)
    for word, cluster_id in zip(vectors, best.labels_, strict=False):
        topics[cluster_id].append(word)
    return {members[0]: " ".join(members) for members in topics.values()}
