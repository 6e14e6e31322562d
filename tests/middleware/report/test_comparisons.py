import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wakeful.report.comparisons import Moments, compare_means, compare_shares
from wakeful.report.page import Page
from wakeful.report.sections import departure


def build_moments(values):
    result = Moments()
    for value in values:
        result.add(value)
    return result


def test_the_departure_papers_table_3_follows_from_its_counts():
    difference = compare_shares((2_994, 19_671), (604, 15_150))
    assert round(difference.statistic, 2) == 1165.68
    assert round(abs(difference.effect), 2) == 0.18
    assert difference.p < 0.001


def test_the_report_prints_table_3(build_report_data, build_record, parse_report):
    data = build_report_data([build_record(1)])
    data.totals.endings["completed", False].counts.update(all=19_671, surveyed=2_994)
    data.totals.endings["premature", False].counts.update(all=15_150, surveyed=604)
    # The paper leaves out conversations of four exchanges or fewer.
    data.totals.endings["premature", True].counts.update(all=5_000)
    page = parse_report(Page("", "", 5, False, [departure.build_section(data)]).render_html())
    assert page.get_table("Leaving early and the survey")["Answered the survey"] == [
        "15% 2,994 of 19,671",
        "4% 604 of 15,150",
        "Lower: a small difference chi-square (1, N = 34,821) = 1165.68, p < 0.001, phi = 0.18",
    ]


def test_table_4_follows_from_its_rounded_figures():
    def build_from_summary(count, mean, deviation):
        return Moments(count, mean, deviation**2 * (count - 1))

    feeling = compare_means(
        build_from_summary(2_949, 4.11, 0.78), build_from_summary(590, 3.41, 1.14)
    )
    helped = compare_means(
        build_from_summary(2_907, 3.72, 0.98), build_from_summary(577, 2.89, 1.29)
    )
    assert [feeling.effect, helped.effect] == pytest.approx([-0.83, -0.79], abs=0.015)
    assert round(compare_shares((2_034, 2_129), (268, 350)).effect, 2) == -0.26


def test_the_t_test_is_welchs():
    first, second = [5, 4, 4, 5, 3, 4, 5], [1, 5, 2, 4]
    difference, expected = (
        compare_means(build_moments(first), build_moments(second)),
        stats.ttest_ind(second, first, equal_var=False),
    )
    assert (difference.statistic, difference.p) == pytest.approx(tuple(expected))


def test_few_expected_cases_get_an_exact_test():
    difference = compare_shares((1, 12), (6, 12))
    assert difference.details == "Fisher's exact test (N = 24), p = 0.069, phi = 0.46"


def test_no_test_is_given_where_it_would_not_hold():
    assert compare_shares((50, 50), (30, 30)) is None
    assert compare_means(build_moments([3, 3, 3]), build_moments([4, 4])) is None


@given(*[st.lists(st.integers(-1_000, 1_000), min_size=2)] * 2)
def test_merged_moments_are_those_of_all_the_values(first, second):
    merged = build_moments(first)
    merged.merge(build_moments(second))
    expected = statistics.fmean(first + second), statistics.stdev(first + second)
    assert (merged.mean, merged.deviation) == pytest.approx(expected, abs=1e-6)
