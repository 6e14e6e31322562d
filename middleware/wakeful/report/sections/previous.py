"""The previous period's main figures beside this one's."""

from wakeful.report.data import ReportData
from wakeful.report.formatting import format_period
from wakeful.report.page import Cell, Section, Table, build_empty_section
from wakeful.report.sections.tags import list_common_tags, select_tag_keys
from wakeful.report.sections.waits import compute_quantile
from wakeful.report.suppression import TOO_FEW, Figure
from wakeful.report.totals import ALL, SHARES, Totals

TITLE = "The previous period"

_MAX_TAGS = 8


def build_section(data: ReportData) -> Section:
    dates, previous, policy = data.scope.previous_dates, data.previous, data.policy
    if not (dates and data.scope.first and data.scope.last):
        return build_empty_section(TITLE, "This needs a period: `--from` and `--to`.")
    period = format_period(*dates)
    if previous.is_too_small(policy.min_compared):
        requirement = f"at least {policy.min_compared} conversations from {period}"
        return build_empty_section(TITLE, f"This needs {requirement}.")
    headers = ["", format_period(data.scope.first, data.scope.last), period]
    now, before = _compute_figures(data, data.totals), _compute_figures(data, previous)
    rows: list[list[Cell]] = [
        [name, now[name], before[name]] for name in now if {now[name], before[name]} != {TOO_FEW}
    ]
    change = data.counts[ALL] / previous.overall.counts[ALL] - 1
    finding = (
        f"There were {now['Conversations'].text} conversations, against "
        f"{before['Conversations'].text} in the period before ({change:+.0%})."
    )
    note = "A small difference may be chance. Tags are this period's commonest."
    return Section(TITLE, finding, [Table("This period and the one before", headers, rows, note)])


def _compute_figures(data: ReportData, totals: Totals) -> dict[str, Figure]:
    counts, policy = totals.overall.counts, data.policy
    figures = {"Conversations": policy.format_count(counts[ALL])}
    if data.counts["identified"]:
        figures |= totals.people.format_figures(policy)
    for name, (part, total) in SHARES.items():
        figures[name] = policy.format_share(counts[part], counts[total])
    figures["Half had a first reply within"] = compute_quantile(totals.overall.replies, 0.5, policy)
    prefix, total = select_tag_keys(data)
    for tag in list_common_tags(data)[:_MAX_TAGS]:
        share = policy.format_share(counts[prefix, tag], counts[total])
        figures[f"Tag: {data.totals.tags[tag].name}"] = share
    return figures
