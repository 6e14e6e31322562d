import math
import random
import tracemalloc
from collections import Counter
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from support.helpline import START
from wakeful.report.answers import Answers
from wakeful.report.sample import HashSample
from wakeful.report.sections.waits import compute_quantile
from wakeful.report.suppression import SuppressionPolicy
from wakeful.report.timeline import detect_changes
from wakeful.schemas.turn_outline import TurnOutline

DAY = 86_400
POLICY = SuppressionPolicy(5)


@given(st.lists(st.integers(0, 60), min_size=2, max_size=5))
def test_no_figure_gives_a_small_count(counts):
    for count, part, share in zip(
        counts, POLICY.format_partition(counts), POLICY.format_partition_shares(counts), strict=True
    ):
        if 0 < count < 5:
            assert (part.text, part.value, share.value) == ("under 5", None, None)
        assert share.text != "100%"


def test_suppressed_count_cannot_be_derived_by_subtraction():
    assert POLICY.format_partition([60, 38, 2]) == POLICY.format_partition([59, 38, 3])
    assert POLICY.format_partition_shares([60, 38, 2]) == POLICY.format_partition_shares(
        [59, 38, 3]
    )
    assert [figure.text for figure in POLICY.format_partition([60, 38, 0])] == ["60", "38", "0"]


def test_those_never_answered_count_as_the_slowest():
    waits = Counter({20: 10, 300: 4, math.inf: 6})
    assert [compute_quantile(waits, share, POLICY).text for share in (0.5, 0.7, 0.9)] == [
        "20 s",
        "5 min",
        "not reached",
    ]


def test_first_reply_is_a_counselors_and_follows_the_seekers_first_turn(build_record):
    def get_wait(*turns):
        return build_record(
            1, outline=[TurnOutline(*turn, 5) for turn in turns]
        ).first_reply_seconds

    assert (
        get_wait(("counselor", 0), ("seeker", 10), ("bot", 11), ("seeker", 30), ("counselor", 70))
        == 60
    )
    assert get_wait(("seeker", 10), ("bot", 11)) == math.inf
    assert get_wait(("seeker", None), ("counselor", 70)) is None


@given(st.permutations(range(40)))
def test_a_sample_is_bounded_and_holds_each_person_once_whatever_the_order(order):
    def draw_sample(keys):
        sample = HashSample(10)
        for person in keys:
            sample.add(str(person), person)
        return list(sample)

    assert len(set(draw_sample(order))) == 10
    assert draw_sample(order * 2) == draw_sample(range(40))


def test_a_channel_of_one_frequent_seeker_is_not_named(build_record, build_report_data):
    def build_channel_record(channel, person):
        return build_record(person, answers=Answers(names={"channel": channel}))

    data = build_report_data(
        [
            *(build_channel_record("fax", 0) for _ in range(30)),
            *(build_channel_record("web", n) for n in range(5)),
        ]
    )
    assert list(data.totals.get_named_groups("channel")) == ["web"]


def test_days_and_shifts_are_the_helplines_own(build_record, build_report_data):
    # 08:00 UTC is midnight in Los Angeles.
    data = build_report_data(
        [build_record(1, opened_at=START - 1)], ZoneInfo("America/Los_Angeles")
    )
    assert str(data.timeline.first) == "2027-01-14"
    assert data.counts["shift", "Evening, 16 to 24"] == 1


def test_timeline_excludes_a_mistyped_year(build_record, build_report_data):
    times = [*(START + n % 10 * DAY for n in range(600)), START - 9_000 * DAY, 253_402_300_799]
    timeline = build_report_data(
        build_record(n, opened_at=at) for n, at in enumerate(times)
    ).timeline
    assert (timeline.unit, [step["all"] for step in timeline.bins]) == ("day", [60] * 10)


def test_drift_is_corrected_for_multiple_comparisons(build_record, build_report_data):
    rng, steady = random.Random(0), [f"tag{n}" for n in range(20)]

    def draw_tags(day):
        probabilities = {**dict.fromkeys(steady, 0.2), "grief": 0.1 if day < 10 else 0.3}
        return frozenset(
            tag for tag, probability in probabilities.items() if rng.random() < probability
        )

    days = [n % 20 for n in range(800)]
    data = build_report_data(
        build_record(0, opened_at=START + d * DAY, suggested=draw_tags(d)) for d in days
    )
    keys = [("suggested", tag) for tag in (*steady, "grief")]
    assert detect_changes(data.totals.overall, keys, POLICY) == {("suggested", "grief"): "up"}


def test_memory_does_not_grow_with_the_conversations(build_record, build_report_data):
    def add(numbers):
        for n in numbers:
            outline = [TurnOutline("seeker", 0, 5), TurnOutline("counselor", n % 90, 5)]
            answers = Answers(names={"channel": f"ticket {n}"}, choices={"improved": True})
            data.add(
                build_record(n, opened_at=START + n % 9 * DAY, outline=outline, answers=answers)
            )
        return tracemalloc.get_traced_memory()[0]

    data = build_report_data([])
    tracemalloc.start()
    try:
        early, late = add(range(1_100)), add(range(1_100, 3_000))
    finally:
        tracemalloc.stop()
    assert late < 1.2 * early
