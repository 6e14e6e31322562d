import numpy as np
import pytest
from scipy.stats import binomtest

from wakeful_models.evaluation.strata import assign_bands, draw_stratified_sample, estimate_rate


@pytest.mark.parametrize("event_count", [0, 3, 40])
def test_one_stratum_gives_the_wilson_interval(event_count):
    all_rows = np.ones(40, bool)
    actual = estimate_rate(np.arange(40) < event_count, all_rows, all_rows, np.zeros(40, int))
    low, high = binomtest(event_count, 40).proportion_ci(method="wilson")
    expected = (100 * event_count / 40, 100 * low, 100 * high)
    assert (actual.value, actual.low, actual.high) == pytest.approx(expected, abs=0.01)


def test_stratified_sample_estimates_the_population_rate():
    rng, errors, covered_count = np.random.default_rng(0), [], 0
    for _ in range(100):
        scores = rng.beta(0.3, 2, 3_000)
        bands, is_below = assign_bands(scores), scores < 0.6
        is_miss = (rng.random(len(scores)) < scores) & is_below
        is_sampled = np.isin(np.arange(len(scores)), draw_stratified_sample(bands, 140))
        actual, expected = estimate_rate(is_miss, is_sampled, is_below, bands), 100 * is_miss.mean()
        errors.append(actual.value - expected)
        covered_count += actual.low <= expected <= actual.high
    assert abs(np.mean(errors)) < 0.7
    assert covered_count >= 88


def test_small_bands_are_taken_whole_and_the_rest_fill_the_sample():
    bands = np.repeat([0, 2, 5], [500, 3, 100])
    indices = draw_stratified_sample(bands, 63)
    assert len(set(indices)) == 63
    assert np.bincount(bands[indices]).tolist() == [40, 0, 3, 0, 0, 20]
