"""Issue tags and their trends."""

from wakeful.report.data import ReportData
from wakeful.report.formatting import join_names
from wakeful.report.page import Bar, Block, Cell, Chart, Grid, Placeholder, Section, Table
from wakeful.report.sections.blocks import HEADERS, TIMESTAMPS_REQUIRED, build_trend_chart
from wakeful.report.svg import THIRD_WIDTH
from wakeful.report.timeline import detect_changes
from wakeful.report.totals import ALL, Key

TITLE = "What people talked about"

_MAX_TRENDS = 9
_ARROWS = {"up": " ▲ up", "down": " ▼ down", None: ""}


def select_tag_keys(data: ReportData) -> tuple[str, str]:
    """Return the key prefix of the tag counts, and the key of their denominator.

    If the helpline has tags of its own, only staff's tags count: two vocabularies cannot be mixed.
    """
    if data.counts["custom_tags"] and data.counts["tagged"] >= data.policy.min_compared:
        return "staff_tag", "tagged"
    return "tag", ALL


def list_common_tags(data: ReportData) -> list[str]:
    """Return the tags that are not suppressed, most frequent first."""
    prefix, _ = select_tag_keys(data)
    tags = [
        tag
        for tag, group in data.totals.tags.items()
        if min(len(group.people), data.counts[prefix, tag]) >= data.policy.min_size
    ]
    return sorted(tags, key=lambda tag: (-data.counts[prefix, tag], data.totals.tags[tag].name))


def build_section(data: ReportData) -> Section:
    counts, policy, (prefix, total) = data.counts, data.policy, select_tag_keys(data)
    names: dict[Key, str] = {
        (prefix, tag): data.totals.tags[tag].name for tag in list_common_tags(data)
    }
    if not names:
        requirement = f"This needs a tag on the conversations of at least {policy.min_size} people."
        return Section(TITLE, requirement, has_data=False)
    directions = detect_changes(data.totals.overall, list(names), policy, total) or {}
    shares = {key: policy.format_share(counts[key], counts[total]) for key in names}
    rows: list[list[Cell]] = []
    for key, name in names.items():
        count, _ = policy.format_partition([counts[key], counts[total] - counts[key]])
        length = (count.value or 0) / max(counts[other] for other in names)
        rows.append([name, count, shares[key], Bar(min(1, length))])
    note, tagged = "A conversation can have several tags.", policy.format_count(counts["tagged"])
    if total != ALL:
        note += f" They are your own. Shares are of the {tagged.text} conversations that have them."
    elif counts["tagged"]:
        note += f" They are staff's in {tagged.text} conversations, and otherwise Wakeful's."
    else:
        note += " They are Wakeful's suggestions."
    if len(names) < sum(counts[prefix, tag] > 0 for tag in data.totals.tags):
        note += " Rarer tags are left out."
    top = [f"“{names[key]}” ({shares[key].text})" for key in list(names)[:3]]
    finding = f"The commonest {'tags were' if top[1:] else 'tag was'} {join_names(top)}."
    for direction in ("up", "down"):
        if changed := [f"“{names[key]}”" for key in names if directions.get(key) == direction]:
            finding += f" In the later half of the period, {join_names(changed)} went {direction}."
    table = Table("Issue tags", ["Tag", *HEADERS], rows, note)
    return Section(TITLE, finding, [table, _build_trends(data, names, total, directions)])


def _build_trends(
    data: ReportData, names: dict[Key, str], total: Key, directions: dict[Key, str]
) -> Block:
    title = "Tag trends"
    if not data.timeline:
        return Placeholder(title, TIMESTAMPS_REQUIRED)
    blocks = (
        build_trend_chart(data, names[key] + _ARROWS[directions.get(key)], key, total, THIRD_WIDTH)
        for key in sorted(names, key=lambda key: key not in directions)[: 3 * _MAX_TRENDS]
    )
    if not (charts := [block for block in blocks if isinstance(block, Chart)]):
        return Placeholder(title, "This needs more conversations, over a longer time.")
    note = (
        "The share of conversations with each tag, each on its own scale. Up and down mark a "
        "change between the earlier and the later half that chance is unlikely to explain."
    )
    return Grid(charts[:_MAX_TRENDS], 3, title, note)
