"""Model performance: against staff labels, over time and by group."""

from wakeful.report.data import ReportData
from wakeful.report.formatting import format_group
from wakeful.report.page import Block, Cell, Grid, Placeholder, Section, Table, Text
from wakeful.report.sections import agreement
from wakeful.report.sections.blocks import TIMESTAMPS_REQUIRED, build_trend_chart
from wakeful.report.suppression import TOO_FEW, Figure
from wakeful.report.svg import HALF_WIDTH
from wakeful.report.timeline import detect_changes
from wakeful.report.totals import ALL, SHIFTS, Group, Key
from wakeful.schemas.display_names import get_display_name

TITLE = "How Wakeful is doing here"

_MAX_NAMED_CHANGES = 3
_DRIFT_METRICS = {
    "Suggested tags that staff kept": ("agreed", "offered"),
    "Risk level overridden": ("overridden", ALL),
    "Conversations not read in full": ("unread", ALL),
}


def build_section(data: ReportData) -> Section:
    blocks: list[Block] = [
        agreement.build_confirmed_tags_table(data),
        *agreement.build_blind_review_tables(data),
        *agreement.build_risk_label_tables(data),
        agreement.build_override_table(data),
        _build_shift_table(data),
        *_build_drift_blocks(data),
        _build_group_table(data),
    ]
    finding = agreement.build_finding(data)
    if (rate := _compute_alert_rate(data, data.totals.overall)).value is not None:
        verb = "raised" if data.from_store else "would have raised about"
        finding += f" It {verb} {rate.text} alerts for every 100 conversations."
    return Section(TITLE, finding, blocks)


def _compute_alert_rate(data: ReportData, group: Group) -> Figure:
    counts = group.counts
    if data.policy.is_suppressed(counts["alerts"]) or counts[ALL] < data.policy.min_compared:
        return TOO_FEW
    rate = 100 * counts["alerts"] / counts[ALL]
    return Figure(f"{rate:.{int(0 < rate < 10)}f}", rate)


def _build_shift_table(data: ReportData) -> Block:
    title, policy = "Alerts a shift", data.policy
    if not data.timeline:
        return Placeholder(title, TIMESTAMPS_REQUIRED)
    days = data.totals.overall.days.values()
    daily_counts = {
        shift: [day["alerts", shift] for day in days if day["shift", shift] + day["alerts", shift]]
        for shift in SHIFTS
    }
    rows: list[list[Cell]] = []
    totals = policy.format_partition([sum(counts) for counts in daily_counts.values()])
    for (shift, counts), total in zip(daily_counts.items(), totals, strict=True):
        if counts:
            mean = TOO_FEW if total.value is None else f"{total.value / len(counts):.1f}"
            rows.append([shift, total, mean, policy.format_count(max(counts))])
    note = f"For the whole service, in {data.totals.zone}, over the shifts that had any work."
    if not data.from_store:
        note += (
            " Estimated from the file: one alert for risk, and one for each safeguarding concern. "
            "Live, a rise in risk or a long wait alerts again."
        )
    return Table(title, ["Shift", "Alerts", "In an average shift", "In the busiest"], rows, note)


def _build_drift_blocks(data: ReportData) -> list[Block]:
    if not data.timeline:
        return [Placeholder("Drift", TIMESTAMPS_REQUIRED)]
    charts = [
        build_trend_chart(data, title, part, total, HALF_WIDTH)
        for title, (part, total) in _DRIFT_METRICS.items()
        if data.counts[part] >= data.policy.min_compared
    ]
    text = (
        f"{_describe_drift(data, data.totals.overall)}. That compares Wakeful's findings in the "
        "later half of the period with the earlier half. A change can come from your seekers as "
        "well as from the models: read a few recent conversations to tell which."
    )
    if (count := len(data.totals.bundles)) > 1:
        text += f" The period saw {count} versions of the models."
    return [Text(text, "Drift"), *[Grid(charts)] * bool(charts)]


def _describe_drift(data: ReportData, group: Group) -> str:
    names: dict[Key, str] = {"at_risk": "Risk", "unread": "Unread", "overridden": "Overrides"}
    names |= {("suggested", tag): get_display_name(tag) for tag in sorted(data.totals.model_tags)}
    if (directions := detect_changes(group, list(names), data.policy)) is None:
        return "Too few to tell"
    items = [f"{names[key]} {direction}" for key, direction in directions.items()]
    more = [f"{len(items) - _MAX_NAMED_CHANGES} more"] * (len(items) > _MAX_NAMED_CHANGES)
    return "; ".join([*items[:_MAX_NAMED_CHANGES], *more]) or "No clear change"


def _build_group_table(data: ReportData) -> Block:
    title, policy = "By channel and language", data.policy
    rows: list[dict[str, Cell]] = []
    for kind, name, group in data.iter_groups():
        if (counts := group.counts)[ALL] < policy.min_compared:
            continue
        row: dict[str, Cell] = {
            "": format_group(kind, name),
            "Conversations": policy.format_rounded(counts[ALL]),
            "At risk": policy.format_share(counts["at_risk"], counts[ALL]),
            "Alerts per 100": _compute_alert_rate(data, group),
        }
        if data.counts["reviewed"]:
            row["Tags kept"], row["Tags found"] = agreement.get_tag_shares(data, counts)
        if data.from_store:
            row["Overridden"] = policy.format_share(counts["overridden"], counts[ALL])
        if agreement.has_risk_labels(data):
            row["Risk found"], row["False alerts"] = agreement.get_risk_shares(data, counts)
        if data.timeline:
            row["Drift"] = _describe_drift(data, group)
        rows.append(row)
    if not rows:
        requirement = f"{policy.min_compared} conversations with one `channel` or language"
        return Placeholder(title, f"This needs at least {requirement}.")
    note = "A group with far fewer at risk than the others may be one that Wakeful reads less well."
    return Table(title, list(rows[0]), [list(row.values()) for row in rows], note)
