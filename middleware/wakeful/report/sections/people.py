"""The number of people served, and how many of them returned."""

from wakeful.report.data import ReportData
from wakeful.report.formatting import capitalize
from wakeful.report.page import Cell, Section, Table, build_empty_section
from wakeful.report.sections.blocks import build_partition_table
from wakeful.report.totals import ALL

TITLE = "People served"

_FREQUENCIES = ("One", "Two", "Three or four", "Five or more")


def build_section(data: ReportData) -> Section:
    counts, people = data.counts, data.totals.people
    if not counts["identified"]:
        requirement = "a `person` column, with one value for all of a seeker's conversations"
        return build_empty_section(TITLE, f"This needs {requirement}.")
    figures = people.format_figures(data.policy)
    total, returning, _ = figures.values()
    note = "Returning means more than one conversation in this period. "
    note += "Someone who uses two numbers or devices counts twice."
    if anonymous_count := counts[ALL] - counts["identified"]:
        anonymous = data.policy.format_count(anonymous_count).text
        note += f" Conversations linked to no person count as one person each: {anonymous}."
    rows: list[list[Cell]] = [[name, figure] for name, figure in figures.items()]
    frequencies = dict(zip(_FREQUENCIES, people.count_by_frequency(), strict=True))
    blocks = [
        Table("People", ["", "In this period"], rows, note),
        build_partition_table(
            data, "Conversations for each person", "Conversations", frequencies, unit="People"
        ),
    ]
    finding = f"{capitalize(total.text)} people were served, and {returning.text} of them returned."
    return Section(TITLE, finding, blocks, headlines={"People served": total})
