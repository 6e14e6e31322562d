"""How long seekers waited for a first reply, and alerts for an acknowledgement."""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise

from wakeful.report.data import ReportData
from wakeful.report.formatting import format_duration, format_group
from wakeful.report.page import Block, Cell, Placeholder, Section, Table, Text
from wakeful.report.sections.blocks import build_column_chart
from wakeful.report.suppression import TOO_FEW, Figure, SuppressionPolicy
from wakeful.report.totals import ALL, SHIFTS, WaitHistogram

TITLE = "Waiting times"

_BANDS = {
    "up to 30 s": 30,
    "30 s to 1 min": 60,
    "1 to 2 min": 120,
    "2 to 5 min": 300,
    "5 to 15 min": 900,
    "longer": 1e300,
    "never": math.inf,
}
_REPLY, _ACKNOWLEDGEMENT = "Time to first reply", "Time to acknowledge an alert"


def build_section(data: ReportData) -> Section:
    policy, totals = data.policy, data.totals
    findings, blocks = [], list[Block]()
    if (replies := totals.overall.replies).total() >= policy.min_compared:
        findings.append(_build_finding("seekers had a first reply", replies, policy))
        groups = {
            "All": replies,
            "At elevated or imminent risk": totals.replies["at_risk"],
            **{shift: totals.replies[shift] for shift in SHIFTS},
            **{format_group(kind, name): group.replies for kind, name, group in data.iter_groups()},
        }
        note = (
            "From the seeker's first message to a counselor's next. A bot's reply does not count."
        )
        blocks += _build_wait_blocks(_REPLY, "Conversations", groups, policy, note)
    else:
        requirement = f"at least {policy.min_compared} conversations with the time of each message"
        blocks.append(
            Placeholder(_REPLY, f"This needs {requirement}: `at` in a file, or text still stored.")
        )
    alerts = totals.acknowledgements
    if data.from_store and alerts[ALL].total() >= policy.min_compared:
        findings.append(_build_finding("alerts were acknowledged", alerts[ALL], policy))
        groups = {"All": alerts[ALL], **{shift: alerts[shift] for shift in SHIFTS}}
        note = "From the alert to a named person's acknowledgement."
        blocks += _build_wait_blocks(_ACKNOWLEDGEMENT, "Alerts", groups, policy, note)
        escalated = policy.format_count(data.counts["escalated"]).text
        blocks.append(
            Text(f"Alerts that waited so long that they went to supervisors: {escalated}.")
        )
    else:
        requirement = f"This needs at least {policy.min_compared} alerts from the live service"
        blocks.append(Placeholder(_ACKNOWLEDGEMENT, f"{requirement}: `wakeful report store`."))
    if not findings:
        return Section(TITLE, "Neither wait can be measured.", blocks, has_data=False)
    headlines = {"Typical wait for a first reply": compute_quantile(replies, 0.5, policy)}
    return Section(TITLE, " ".join(findings), blocks, headlines=headlines)


def compute_quantile(waits: WaitHistogram, share: float, policy: SuppressionPolicy) -> Figure:
    """Return the `share` quantile of `waits`. Unanswered waits count as infinite."""
    if waits.total() < policy.min_compared:
        return TOO_FEW
    times = sorted(waits)
    cumulative = zip(times, accumulate(waits[time] for time in times), strict=True)
    seconds = next(time for time, count in cumulative if count >= share * waits.total())
    if seconds < math.inf:
        return Figure(format_duration(seconds), seconds)
    return TOO_FEW if policy.is_suppressed(waits[math.inf]) else Figure("not reached")


def _build_finding(subject: str, waits: WaitHistogram, policy: SuppressionPolicy) -> str:
    median, p90 = (compute_quantile(waits, share, policy) for share in (0.5, 0.9))
    if median.value is None:
        return f"Fewer than half of {subject} at all."
    rest = "" if p90.value is None else f", and nine in ten within {p90.text}"
    return f"Half of {subject} within {median.text}{rest}."


def _build_wait_blocks(
    title: str, unit: str, groups: Mapping[str, WaitHistogram], policy: SuppressionPolicy, note: str
) -> list[Block]:
    counts = [
        sum(count for seconds, count in groups["All"].items() if low < seconds <= high)
        for low, high in pairwise([-1, *_BANDS.values()])
    ]
    rows: list[list[Cell]] = [
        [
            name,
            (policy.format_count if name == "All" else policy.format_rounded)(waits.total()),
            *(compute_quantile(waits, share, policy) for share in (0.5, 0.9)),
            policy.format_share(waits[math.inf], waits.total()),
        ]
        for name, waits in groups.items()
        if waits.total() >= policy.min_compared and (name == "All" or waits != groups["All"])
    ]
    return [
        build_column_chart(title, list(_BANDS), policy.format_partition(counts), note),
        Table("", ["", unit, "Half within", "Nine in ten within", "Never"], rows),
    ]
