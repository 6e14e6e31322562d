"""The share of seekers who improved, from their own survey answers."""

from wakeful.report.data import ReportData
from wakeful.report.formatting import capitalize
from wakeful.report.page import Block, Section, Table, build_empty_section
from wakeful.report.sections.blocks import build_partition_table, build_trend_chart
from wakeful.report.totals import ALL

TITLE = "Who improved"

_NOTE = (
    "Better off means marked as improved, or less distress after the conversation than before. "
    "No model is involved. Those who answer a survey may differ from those who do not."
)


def build_section(data: ReportData) -> Section:
    counts, policy = data.counts, data.policy
    if (total := counts["outcome_known"]) < policy.min_compared:
        labels = "`improved`, or `before` and `after`"
        return build_empty_section(
            TITLE, f"This needs at least {policy.min_compared} survey answers: {labels}."
        )
    answers = {"Better off": counts["improved"], "The same or worse": total - counts["improved"]}
    share = policy.format_share(counts["improved"], total)
    coverage = policy.format_share(total, counts[ALL])
    answered, _ = policy.format_partition([total, counts[ALL] - total])
    blocks: list[Block] = [
        build_partition_table(data, "Survey outcomes", "Afterwards", answers, note=_NOTE),
        Table("Response rate", ["", "Conversations", "Share"], [["Answered", answered, coverage]]),
        build_trend_chart(data, "Share better off", "improved", "outcome_known"),
    ]
    finding = (
        f"{capitalize(share.text)} of those who answered the survey were better off afterwards. "
        f"It was answered for {coverage.text} of conversations."
    )
    return Section(TITLE, finding, blocks, headlines={"Better off, by survey": share})
