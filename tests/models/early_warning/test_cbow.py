import numpy as np
import pytest

from wakeful_models.training.early_warning.cbow import train_cbow


def build_topic_sentences(topic_count, topic_size, sentence_count):
    random = np.random.default_rng(1)
    return [
        (index % topic_count * topic_size + random.integers(topic_size, size=12)).tolist()
        for index in range(sentence_count)
    ]


@pytest.mark.parametrize(("topic_count", "topic_size"), [(2, 10), (20, 50)])
def test_nearest_neighbour_is_in_the_same_topic(topic_count, topic_size):
    vocabulary_size = topic_count * topic_size
    sentences = build_topic_sentences(topic_count, topic_size, 2_000)
    vectors = train_cbow(sentences, vocabulary_size, 128, 10)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    neighbours = (vectors @ vectors.T - 2 * np.eye(vocabulary_size)).argmax(axis=1)
    topics = np.arange(vocabulary_size) // topic_size
    assert (topics[neighbours] == topics).mean() > 0.95


def test_training_is_deterministic():
    sentences = build_topic_sentences(2, 10, 50)
    np.testing.assert_array_equal(train_cbow(sentences, 20, 8, 3), train_cbow(sentences, 20, 8, 3))


def test_unused_word_and_one_word_sentences_give_finite_vectors():
    vectors = train_cbow([[0], [1]] * 200, 3, 8, 3)
    assert vectors.shape == (3, 8)
    assert np.isfinite(vectors).all()
