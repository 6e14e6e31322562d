"""Tables and charts shared by several sections."""

from collections.abc import Mapping, Sequence

from wakeful.report.charts import draw_columns, draw_trend
from wakeful.report.data import ReportData
from wakeful.report.page import Bar, Cell, Chart, Placeholder, Table
from wakeful.report.suppression import Figure
from wakeful.report.svg import FULL_WIDTH
from wakeful.report.totals import ALL, Key

TIMESTAMPS_REQUIRED = "This needs the time of each message: `at` in the file."
HEADERS = ("Conversations", "Share", "")


def build_partition_table(
    data: ReportData,
    title: str,
    header: str,
    counts: Mapping[str, int],
    *colors: str,
    note: str = "",
    unit: str = "Conversations",
) -> Table:
    """Build a table of `counts`, which partition a total."""
    numbers = list(counts.values())
    figures = zip(
        data.policy.format_partition(numbers),
        data.policy.format_partition_shares(numbers),
        strict=True,
    )
    rows: list[list[Cell]] = [
        [name, count, share, Bar((count.value or 0) / sum(numbers), colors[row] if colors else "")]
        for row, (name, (count, share)) in enumerate(zip(counts, figures, strict=True))
    ]
    return Table(title, [header, unit, *HEADERS[1:]], rows, note)


def build_column_chart(
    title: str,
    labels: Sequence[str],
    counts: Sequence[Figure],
    note: str = "",
    width: int = FULL_WIDTH,
) -> Chart:
    rows = list(zip(labels, counts, strict=True))
    return Chart(title, draw_columns(labels, counts, width), note, headers=["", "Count"], rows=rows)


def build_trend_chart(
    data: ReportData, title: str, part: Key, total: Key = ALL, width: int = FULL_WIDTH
) -> Chart | Placeholder:
    minority_count = min(data.counts[part], data.counts[total] - data.counts[part])
    if not (timeline := data.build_timeline(minority_count)):
        return Placeholder(title, TIMESTAMPS_REQUIRED)
    shares = timeline.get_shares(data.policy, part, total)
    shown_count = sum(share.value is not None for share in shares)
    if shown_count < max(2, len(shares) / 2):
        return Placeholder(title, "This needs more such conversations, over a longer time.")
    gap_note = " Gaps: too few to show." * (shown_count < len(shares))
    return Chart(
        title,
        draw_trend(timeline.labels, shares, width),
        f"By {timeline.unit}.{gap_note}",
        headers=[timeline.unit.capitalize(), "Share"],
        rows=list(zip(timeline.labels, shares, strict=True)),
    )
