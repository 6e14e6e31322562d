import pytest

from wakeful_policies.retries import (
    ALERT_SCHEDULE,
    RECORD_SCHEDULE,
    Failure,
    RetryState,
    compute_retry_delay_seconds,
    get_max_rejections,
)


def compute_delay(status=503, count=1, age=0, retry_after=None, schedule=ALERT_SCHEDULE, jitter=0):
    failure = Failure("failed", status, retry_after, get_max_rejections(status))
    return compute_retry_delay_seconds(failure, RetryState(count, count, age), schedule, jitter)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [(ALERT_SCHEDULE, [1, 2, 4, 30, 30]), (RECORD_SCHEDULE, [5, 15, 45, 900, 900])],
)
def test_backoff_grows_exponentially_up_to_its_cap(schedule, expected):
    assert [compute_delay(count=n, schedule=schedule) for n in (1, 2, 3, 6, 10**6)] == expected


def test_jitter_shortens_the_delay_by_at_most_a_fifth():
    assert compute_delay(count=10, jitter=1) == pytest.approx(24)


@pytest.mark.parametrize(("retry_after", "expected"), [(0.1, 1), (120, 120), (86_400, 3_600)])
def test_retry_after_extends_the_delay_up_to_an_hour(retry_after, expected):
    assert compute_delay(429, retry_after=retry_after, schedule=RECORD_SCHEDULE) == max(5, expected)
    assert compute_delay(429, retry_after=retry_after) == min(60, expected)


@pytest.mark.parametrize("status", [400, 410, 413, 415, 422])
def test_third_rejection_stops_retries_of_a_record_but_not_of_an_alert(status):
    assert [compute_delay(status, n, schedule=RECORD_SCHEDULE) for n in (2, 3)] == [15, None]
    assert compute_delay(status, 3) == 4


@pytest.mark.parametrize("status", [401, 403, 404, 429, 500])
def test_outage_or_misconfiguration_is_retried_for_72_hours(status):
    assert [compute_delay(status, 500, age) for age in (72 * 3_600 - 1, 72 * 3_600)] == [30, None]
