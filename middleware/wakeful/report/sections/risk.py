"""Risk levels, and danger to or from others."""

from wakeful.report.data import ReportData
from wakeful.report.page import Block, Cell, Placeholder, Section, Table
from wakeful.report.sections.blocks import build_partition_table, build_trend_chart
from wakeful.report.suppression import TOO_FEW
from wakeful.report.timeline import detect_changes
from wakeful.report.totals import ALL
from wakeful.schemas.display_names import get_display_name
from wakeful_models.core.records import RiskLevel
from wakeful_models.risk.signals import DANGERS

TITLE = "Risk"

_NOTE = (
    "Each conversation counts once, at its highest level, or at the level that staff set. "
    "Elevated is the seeker's own suicidal thoughts or self-harm. Imminent is a plan with means or "
    "a time, or an attempt under way. Not assessed means that a message could not be read. "
    "No signal does not mean safe."
)


def build_section(data: ReportData) -> Section:
    counts, policy = data.counts, data.policy
    share = policy.format_share(counts["at_risk"], counts[ALL])
    finding = f"Wakeful saw signs of suicide risk or self-harm in {share.text} of conversations"
    if counts["risk", RiskLevel.IMMINENT]:
        *_, imminent = policy.format_partition([counts["risk", level] for level in RiskLevel])
        finding += f" (imminent risk in {imminent.text} conversations)"
    finding += "."
    if direction := (detect_changes(data.totals.overall, ["at_risk"], policy) or {}).get("at_risk"):
        finding += f" That share went {direction} in the later half of the period."
    levels = {get_display_name(level): counts["risk", level] for level in reversed(RiskLevel)}
    # A helpline's phrase packs can add concerns of their own.
    concerns = {str(key[1]) for key in counts if isinstance(key, tuple) and key[0] == "danger"}
    dangers: list[list[Cell]] = [
        [
            get_display_name(kind),
            policy.format_count(count := counts["danger", kind]),
            policy.format_share(count, counts[ALL]),
        ]
        for kind in (*DANGERS, *sorted(concerns - set(DANGERS)))
    ]
    blocks = [
        build_partition_table(
            data, "Risk levels", "Level", levels, "red", "amber", "grey", "", note=_NOTE
        ),
        build_trend_chart(data, "Share at elevated or imminent risk", "at_risk"),
        Table("Safeguarding concerns", ["Concern", "Conversations", "Share"], dangers),
    ]
    if (asked := policy.format_share(counts["asked"], counts["asked_known"])) != TOO_FEW:
        finding += f" Where risk showed, a counselor asked about suicide in {asked.text}."
    headlines = {"At elevated or imminent risk": share}
    return Section(TITLE, finding, [*blocks, _build_question_table(data)], headlines=headlines)


def _build_question_table(data: ReportData) -> Block:
    title, total = "Asking about suicide where risk showed", data.counts["asked_known"]
    if total < data.policy.min_compared:
        return Placeholder(
            title, f"This needs at least {data.policy.min_compared} conversations at risk."
        )
    counts = {"Asked": data.counts["asked"], "No question found": total - data.counts["asked"]}
    note = (
        "Of conversations at elevated or imminent risk: whether a counselor asked, at any point, "
        "about suicidal thoughts, self-harm, a plan or means. A bot's question does not count. "
        "A program finds the questions, and misses indirect ones."
    )
    return build_partition_table(data, title, "A counselor", counts, "", "amber", note=note)
