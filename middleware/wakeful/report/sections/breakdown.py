"""The main shares for each value of the columns that the helpline chose."""

from collections.abc import Sequence

from wakeful.report.data import ReportData
from wakeful.report.formatting import join_names
from wakeful.report.page import Block, Cell, Placeholder, Section, Table, build_empty_section
from wakeful.report.suppression import Figure, SuppressionPolicy
from wakeful.report.totals import ALL, SHARES, Counts, Key

TITLE = "Breakdowns"


def build_section(data: ReportData) -> Section:
    if not (columns := data.settings.by):
        return build_empty_section(TITLE, "This needs a column of your file: `--by COLUMN`.")
    blocks = [_build_table(data, column) for column in columns]
    return Section(TITLE, f"The main figures by {join_names(columns)}.", blocks)


def _build_table(data: ReportData, column: str) -> Block:
    title, policy = f"By {column}", data.policy
    groups = data.totals.select_large_groups(data.totals.breakdowns[column]).values()
    if not groups:
        return Placeholder(title, f"This needs a value that {policy.min_size} people share.")
    names, counts = [group.name for group in groups], [group.counts for group in groups]
    if (rest := data.counts - sum(counts, Counts()))[ALL]:
        names.append("Other or unknown")
        counts.append(rest)
    figures = {"Conversations": policy.format_partition([group[ALL] for group in counts])}
    for name, (part, total) in SHARES.items():
        if data.counts[total] >= policy.min_compared:
            figures[name] = _format_shares(policy, counts, part, total)
    rows: list[list[Cell]] = [list(row) for row in zip(names, *figures.values(), strict=True)]
    note = (
        f"A value is named only if {policy.min_size} people share it. Groups differ in who they "
        "are, so a difference says nothing of the service that they got."
    )
    return Table(title, [column, *figures], rows, note)


def _format_shares(
    policy: SuppressionPolicy, groups: Sequence[Counts], part: Key, total: Key
) -> list[Figure]:
    """If one share is suppressed, round the others' numerators: the overall total is published."""
    shares = [policy.format_share(group[part], group[total]) for group in groups]
    pairs = list(zip(shares, groups, strict=True))
    if all(share.value is not None or not group[total] for share, group in pairs):
        return shares
    return [
        policy.format_rounded_share(group[part], group[total]) if share.value else share
        for share, group in pairs
    ]
