"""Conversation counts by time, channel and language."""

import calendar

from wakeful.report.data import ReportData
from wakeful.report.formatting import format_group
from wakeful.report.page import Block, Grid, Placeholder, Section, Table
from wakeful.report.sections.blocks import (
    TIMESTAMPS_REQUIRED,
    build_column_chart,
    build_partition_table,
)
from wakeful.report.svg import HALF_WIDTH
from wakeful.report.timeline import Timeline
from wakeful.report.totals import ALL, SHIFTS

TITLE = "Volume"

_BLOCK_HOURS = 3


def build_section(data: ReportData) -> Section:
    counts = data.counts
    finding = f"There were {counts[ALL]:,} conversations."
    blocks: list[Block] = [Placeholder("Over time", TIMESTAMPS_REQUIRED)]
    if timeline := data.timeline:
        blocks = _build_time_charts(data, timeline)
        busiest = max(SHIFTS, key=lambda shift: counts["shift", shift])
        share = data.policy.format_share(
            counts["shift", busiest], sum(counts["shift", s] for s in SHIFTS)
        )
        if share.value:
            finding += f" The busiest shift was the {busiest.lower()} h, with {share.text} of them."
    return Section(
        TITLE, finding, [*blocks, Grid([_build_group_table(data, k) for k in data.totals.groups])]
    )


def _build_time_charts(data: ReportData, timeline: Timeline) -> list[Block]:
    counts, format_partition = data.counts, data.policy.format_partition
    bin_counts = [step[ALL] for step in timeline.bins]
    note = f"The first and last {timeline.unit} may be incomplete."
    if omitted_count := counts[ALL] - sum(bin_counts):
        omitted = data.policy.format_count(omitted_count)
        note += f" With no date, or one far from the rest: {omitted.text}."
    days = format_partition([counts["weekday", day] for day in range(7)])
    starts = range(0, 24, _BLOCK_HOURS)
    hours = format_partition(
        [sum(counts["hour", h + n] for n in range(_BLOCK_HOURS)) for h in starts]
    )
    spans = [f"{hour}–{hour + _BLOCK_HOURS}" for hour in starts]
    return [
        build_column_chart(
            f"Conversations each {timeline.unit}",
            timeline.labels,
            format_partition(bin_counts),
            note,
        ),
        Grid(
            [
                build_column_chart(
                    "By day of the week", list(calendar.day_abbr), days, "", HALF_WIDTH
                ),
                build_column_chart(f"By starting hour ({data.zone})", spans, hours, "", HALF_WIDTH),
            ]
        ),
    ]


def _build_group_table(data: ReportData, kind: str) -> Table | Placeholder:
    title, counts = f"By {kind}", dict[str, int]()
    for name, group in data.totals.get_named_groups(kind).items():
        label = format_group(kind, name)
        counts[label] = counts.get(label, 0) + group.counts[ALL]
    if not counts:
        return Placeholder(
            title, f"This needs `{kind}` for at least {data.policy.min_size} people."
        )
    if other_count := data.counts[ALL] - sum(counts.values()):
        counts["Other or unknown"] = other_count
    return build_partition_table(data, title, kind.capitalize(), counts)
