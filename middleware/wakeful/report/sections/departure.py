"""How conversations ended, and the departure paper's comparisons (its Tables 2 to 4)."""

from wakeful.report.comparisons import Difference, compare_means, compare_shares
from wakeful.report.data import ReportData
from wakeful.report.formatting import capitalize, format_group
from wakeful.report.page import Annotated, Block, Cell, Placeholder, Section, Table, Text
from wakeful.report.sections.blocks import build_partition_table, build_trend_chart
from wakeful.report.suppression import Figure, SuppressionPolicy
from wakeful.report.totals import ALL, Counts, EndingTotals
from wakeful.schemas.display_names import get_display_name
from wakeful_models.core.records import Role
from wakeful_policies.departure import MINIMUM_EXCHANGES, Ending

TITLE = "How conversations ended"

_SURVEY = "Leaving early and the survey"
_BASES = {
    False: f"conversations with at least {MINIMUM_EXCHANGES} changes of speaker",
    True: "conversations of any length",
}
_HEADERS = ("", "Completed", "Left early", "Those who left early")
_LENGTHS = {
    "minutes": "Length, in minutes",
    "exchanges": "Changes of speaker",
    "messages": "Messages",
    "characters": "Characters in a message",
}
_RATINGS = {
    "feeling": "Feeling now, compared to before",
    "helpfulness": "How much the service helped",
    "relief": "Fall in distress, for each question",
}
_CHOICES = {"improved": "Better off afterwards", "recommend": "Would recommend the service"}
_MEANING = (
    "Left early means that the conversation stopped with no goodbye or thanks from the seeker, and "
    "no timely close from the counselor. It does not say why."
)


def build_section(data: ReportData) -> Section:
    counts, policy = data.counts, data.policy
    endings = {get_display_name(ending): counts["ending", ending] for ending in Ending}
    headlines = {"Left early": get_early_share(data)}
    finding = f"{capitalize(get_early_share(data).text)} of seekers left early"
    if (
        at_risk := policy.format_share(counts["at_risk", Ending.PREMATURE], counts["at_risk"])
    ).value:
        finding += f", as did {at_risk.text} of those at risk"
    finding += "."
    if endings[get_display_name(Ending.UNANSWERED)]:
        *_, unanswered = policy.format_partition(list(endings.values()))
        finding += f" {capitalize(unanswered.text)} were never answered by a counselor."
    note, seeker_last_count = _MEANING, counts["last_speaker", Ending.PREMATURE, Role.SEEKER]
    if (
        seeker_last := policy.format_share(seeker_last_count, counts["ending", Ending.PREMATURE])
    ).value:
        note += f" In {seeker_last.text} of those, the seeker wrote last, "
        note += "so a reply may have been owed."
    blocks: list[Block] = [
        build_partition_table(data, "Endings", "Ending", endings, "", "amber", "red", note=note),
        build_trend_chart(data, "Share who left early", ("ending", Ending.PREMATURE)),
        *_build_group_tables(data),
    ]
    if not (compared := _select_comparison(data)):
        requirement = (
            f"at least {policy.min_compared} completed conversations and as many left early"
        )
        blocks.append(Placeholder(_SURVEY, f"This needs {requirement}."))
        return Section(TITLE, finding, blocks, headlines=headlines)
    first, second, basis = compared
    blocks += [
        Text(
            f"These tables compare {basis}. They show what goes with leaving early, not what "
            "causes it. Those who answer a survey may differ from those who do not.",
            "Completed against left early",
        ),
        _build_survey_table(first, second, policy),
        Table(
            "Leaving early and the conversation",
            _HEADERS,
            _build_mean_rows(_LENGTHS, first, second, policy),
            "Figures are averages. SD is their spread, and n the number of conversations.",
        ),
    ]
    return Section(TITLE, finding, blocks, headlines=headlines)


def get_early_share(data: ReportData) -> Figure:
    """Return the share shown in the endings table, which may derive from a rounded count."""
    shares = data.policy.format_partition_shares(
        [data.counts["ending", ending] for ending in Ending]
    )
    return shares[list(Ending).index(Ending.PREMATURE)]


def _build_group_tables(data: ReportData) -> list[Table]:
    def build_row(name: str, counts: Counts, prefix: str, total: int) -> list[Cell]:
        shares = (data.policy.format_share(counts[prefix, ending], total) for ending in Ending)
        return [name, data.policy.format_rounded(total), *shares]

    groups = [("At elevated or imminent risk", data.counts, "at_risk", data.counts["at_risk"])]
    for kind, name, group in data.iter_groups():
        if (counts := group.counts)[ALL] <= data.counts[ALL] - data.policy.min_size:
            groups.append((format_group(kind, name), counts, "ending", counts[ALL]))
    rows = [build_row(*group) for group in groups if group[-1] >= data.policy.min_compared]
    headers = ["", "Conversations", *map(get_display_name, Ending)]
    return [Table("Endings by group", headers, rows)] if rows else []


def _select_comparison(data: ReportData) -> tuple[EndingTotals, EndingTotals, str] | None:
    """Return the completed and premature totals, without short conversations if enough remain."""
    first, second = EndingTotals(), EndingTotals()
    for is_short, basis in _BASES.items():
        first.merge(data.totals.endings[Ending.COMPLETED, is_short])
        second.merge(data.totals.endings[Ending.PREMATURE, is_short])
        if min(first.counts[ALL], second.counts[ALL]) >= data.policy.min_compared:
            return first, second, basis
    return None


def _build_survey_table(
    first: EndingTotals, second: EndingTotals, policy: SuppressionPolicy
) -> Table | Placeholder:
    both = first.counts, second.counts
    if sum(counts["surveyed"] for counts in both) < policy.min_size:
        return Placeholder(
            _SURVEY,
            "This needs seekers' answers after the conversation: the labels `feeling`, "
            "`helpfulness`, `recommend`, `improved`, or `before` and `after`.",
        )
    rows = [
        _build_share_row("Answered the survey", [(c["surveyed"], c[ALL]) for c in both], policy)
    ]
    rows += _build_mean_rows(_RATINGS, first, second, policy)
    for key, name in _CHOICES.items():
        pairs = [(counts[key, True], counts[key, True] + counts[key, False]) for counts in both]
        if any(total for _, total in pairs):
            rows.append(_build_share_row(name, pairs, policy))
    return Table(_SURVEY, _HEADERS, rows, "Ratings are averages, on your survey's own scale.")


def _build_share_row(
    name: str, pairs: list[tuple[int, int]], policy: SuppressionPolicy
) -> list[Cell]:
    shares = [policy.format_share(*pair) for pair in pairs]
    cells: list[Cell] = [
        share if share.value is None else Annotated(share.text, f"{part:,} of {total:,}")
        for share, (part, total) in zip(shares, pairs, strict=True)
    ]
    # A test statistic would disclose a suppressed count.
    shown = all(share.value is not None for share in shares)
    return [name, *cells, _format_difference(compare_shares(*pairs) if shown else None)]


def _build_mean_rows(
    names: dict[str, str], first: EndingTotals, second: EndingTotals, policy: SuppressionPolicy
) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for key, name in names.items():
        pair = first.measures[key], second.measures[key]
        if min(moments.count for moments in pair) >= policy.min_compared:
            cells = (
                Annotated(f"{m.mean:,.2f}", f"SD {m.deviation:,.2f}, n {m.count:,}") for m in pair
            )
            rows.append([name, *cells, _format_difference(compare_means(*pair))])
        elif any(moments.count for moments in pair):
            rows.append([name, "too few", "too few", _format_difference(None)])
    return rows


def _format_difference(difference: Difference | None) -> Annotated:
    if difference is None:
        return Annotated("Cannot be compared", "Too few, or too few who differ")
    if not difference.is_significant:
        return Annotated("No clear difference", difference.details)
    if difference.size == "negligible":
        return Annotated("Much the same", difference.details)
    direction = "Higher" if difference.effect > 0 else "Lower"
    return Annotated(f"{direction}: a {difference.size} difference", difference.details)
