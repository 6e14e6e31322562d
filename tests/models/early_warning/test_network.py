import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.early_warning.blocks import Chat
from wakeful_models.early_warning.network import (
    WordNetwork,
    compute_s_score,
    compute_word_distances,
)
from wakeful_models.early_warning.paths import find_shortest_paths
from wakeful_models.training.early_warning.affinity import build_network
from wakeful_models.training.early_warning.calm_chats import compute_calm_threshold
from wakeful_models.training.early_warning.statistics import (
    ZTest,
    run_modularity_test,
    select_threshold,
)


def build_test_network(graph):
    links = np.array(graph.edges)
    affinities = np.random.default_rng(0).random(len(links))
    words = [f"w{number}" for number in range(len(graph))]
    return WordNetwork(words, links, affinities, np.ones(len(links), int))


@given(st.integers(12, 45), st.integers(0, 1_000))
def test_the_precomputed_score_equals_the_papers_formula(size, seed):
    graph = nx.connected_watts_strogatz_graph(size, 4, 0.2, seed=seed)
    rng, steps = np.random.default_rng(seed), dict(nx.all_pairs_shortest_path_length(graph))
    block, *references = (rng.choice(size, rng.integers(1, 12), replace=False) for _ in range(6))

    def compute_mean_steps(x, y):
        return sum(steps[i][j] for i in x for j in y) / (len(x) * len(y))

    expected = np.mean(
        [
            compute_mean_steps(block, y)
            - (compute_mean_steps(block, block) + compute_mean_steps(y, y)) / 2
            for y in references
        ]
    )
    network = build_test_network(graph)
    assert compute_s_score(
        network, compute_word_distances(network, references), block
    ) == pytest.approx(expected)


def test_the_explanation_is_the_five_shortest_paths_by_one_minus_affinity():
    graph = nx.connected_watts_strogatz_graph(60, 4, 0.2, seed=1)
    network, block, targets = build_test_network(graph), np.arange(10, 30), [0, 45]
    lengths = dict(zip(graph.edges, 1 - network.affinities, strict=True))
    nx.set_edge_attributes(graph, lengths, "weight")
    distances, routes = nx.multi_source_dijkstra(graph, targets)
    nearest = sorted(block, key=distances.get)[:5]
    expected = [[f"w{word}" for word in reversed(routes[start])] for start in nearest]
    assert find_shortest_paths(network, block, targets) == expected


def test_the_modularity_test_tells_modules_from_scattered_words():
    network, rng = build_test_network(nx.connected_caveman_graph(10, 10)), np.random.default_rng(0)
    modules = [np.arange(first, first + 8) for first in range(0, 100, 10)]
    scattered = [rng.choice(100, 8, replace=False) for _ in range(40)]
    assert run_modularity_test(network, modules).p < 0.001
    assert run_modularity_test(network, scattered).p > 0.05


def test_hubs_are_not_taken_for_a_module():
    network = build_test_network(nx.barabasi_albert_graph(500, 2, seed=0))
    hubs, rng = np.argsort(network.degrees, kind="stable")[-20:], np.random.default_rng(0)
    assert (
        run_modularity_test(network, [rng.choice(hubs, 8, replace=False) for _ in range(40)]).p
        > 0.05
    )


def test_the_z_test_is_one_tailed():
    low, high = np.array([1.0, 2, 3]), np.array([3.0, 4, 5])
    assert ZTest.from_samples(low, high).z == pytest.approx(-2 / (2 / 3) ** 0.5)
    assert ZTest.from_samples(low, high).p < 0.01 < 0.99 < ZTest.from_samples(high, low).p


@pytest.mark.parametrize(("min_specificity", "threshold"), [(0, 0.35), (0.9, 0.8)])
def test_the_threshold_maximises_sensitivity_plus_specificity(min_specificity, threshold):
    scores = np.array([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9])
    y_true = np.array([0, 0, 0, 1, 1, 0, 1], bool)
    assert select_threshold(y_true, scores, np.ones(7), min_specificity) == pytest.approx(threshold)


@pytest.mark.parametrize("chat_count", [45, 400])
def test_calm_threshold_holds_on_new_chats(chat_count):
    # Scores are uniform, so 1 - threshold is the true share of chats that reach it.
    samples = np.random.default_rng(0).random((200, chat_count))
    shares = np.array([1 - compute_calm_threshold(peaks, 0.05) for peaks in samples])
    assert (shares <= 0.05).mean() > 0.85
    assert shares.mean() > 0.01


def test_two_languages_that_never_meet_both_stay_in_one_network():
    rng = np.random.default_rng(0)
    languages = [[f"{prefix}{letter}" for letter in "abcdefghijkl"] for prefix in "xy"]
    chats = {
        Chat(str(n), []): [list(rng.choice(languages[n % 2], 6)) for _ in range(10)]
        for n in range(200)
    }
    network = build_network(chats, languages[0] + languages[1])
    graph = nx.Graph(network.links.tolist())
    assert len(graph) == 24
    assert nx.is_connected(graph)
    assert network.steps[:12, :12].mean() < network.steps[:12, 12:].mean()
