"""Agreement of predictions with staff labels: part of the models section."""

from wakeful.report.data import ReportData
from wakeful.report.page import Annotated, Block, Cell, Placeholder, Table
from wakeful.report.suppression import TOO_FEW, Figure
from wakeful.report.totals import ALL, Counts
from wakeful.schemas.display_names import get_display_name
from wakeful_policies.agreement import measure_agreement


def build_finding(data: ReportData) -> str:
    sentences = []
    if data.counts["reviewed"] >= data.policy.min_compared:
        precision, _ = get_tag_shares(data, data.counts)
        sentences += [f"Staff agreed with {precision.text} of the suggested tags."] * (
            precision != TOO_FEW
        )
    recall, _ = get_risk_shares(data, data.counts)
    sentences += [f"Wakeful found {recall.text} of those labelled at risk."] * (recall != TOO_FEW)
    return (
        " ".join(sentences) or "Too few people's judgements are recorded to check Wakeful against."
    )


def get_tag_shares(data: ReportData, counts: Counts) -> tuple[Figure, Figure]:
    """Precision and recall, over all tags."""
    if counts["reviewed"] < data.policy.min_compared:
        return TOO_FEW, TOO_FEW
    share, agreed = data.policy.format_share, counts["agreed"]
    return share(agreed, counts["offered"]), share(agreed, counts["chosen"])


def get_risk_shares(data: ReportData, counts: Counts) -> tuple[Figure, Figure]:
    """Return the true positive rate and the false positive rate."""
    recall, false_positive_rate = (
        data.policy.format_share(
            hits := counts["judged", x, True], hits + counts["judged", x, False]
        )
        for x in (True, False)
    )
    return recall, false_positive_rate


def has_risk_labels(data: ReportData) -> bool:
    return get_risk_shares(data, data.counts) != (TOO_FEW, TOO_FEW)


def build_confirmed_tags_table(data: ReportData) -> Block:
    title, counts, policy = "Agreement with confirmed tags", data.counts, data.policy
    if counts["reviewed"] < policy.min_compared:
        location = "in the console" if data.from_store else "as the label `tags`"
        requirement = (
            f"at least {policy.min_compared} conversations whose tags staff confirmed, {location}"
        )
        if counts["custom_tags"]:
            requirement = "your tags mapped to Wakeful's, with the setting `tags.names`"
        return Placeholder(title, f"This needs {requirement}.")
    sizes = [policy.format_count(counts[name]) for name in ("offered", "chosen")]
    rows: list[list[Cell]] = [["All tags", *sizes, *get_tag_shares(data, counts)]]
    for tag in sorted(data.totals.model_tags, key=get_display_name):
        totals_by_kind = counts["offered", tag], counts["chosen", tag]
        if max(totals_by_kind) >= policy.min_compared:
            shares = (policy.format_share(counts["agreed", tag], total) for total in totals_by_kind)
            rows.append([get_display_name(tag), *map(policy.format_count, totals_by_kind), *shares])
    note = (
        f"From {counts['reviewed']:,} conversations. Kept: Wakeful's suggestions that staff also "
        "chose. Found: staff's choices that Wakeful had suggested."
    )
    if data.from_store:
        note += " People tend to accept what they are shown, so blind reviews are the fairer test."
    return Table(title, ["Tag", "Suggested", "Confirmed", "Kept", "Found"], rows, note)


def build_blind_review_tables(data: ReportData) -> list[Block]:
    if not data.from_store:
        return []
    title, policy = "Agreement with blind reviewers", data.policy
    rows: list[list[Cell]] = [
        [
            result.criterion,
            policy.format_count(result.session_count),
            policy.format_share(round(result.met * result.session_count), result.session_count),
            *(f"{share:.0%}" for share in (result.precision, result.recall)),
        ]
        for result in measure_agreement(data.blind_reviews)
        if result.session_count >= policy.min_compared
    ]
    if not rows:
        requirement = (
            f"at least {policy.min_compared} conversations tagged without seeing suggestions"
        )
        return [Placeholder(title, f"This needs {requirement}: set `console.blind_share`.")]
    headers = ["Reviewers agree on", "Conversations", "Matched", "Kept", "Found"]
    note = "Matched: Wakeful suggested an agreed tag or, where all must agree, every agreed tag."
    return [Table(title, headers, rows, note)]


def build_risk_label_tables(data: ReportData) -> list[Block]:
    title, counts, policy = "Agreement with risk labels", data.counts, data.policy
    if not has_risk_labels(data):
        requirement = (
            f"This needs the label `risk` on at least {policy.min_compared} conversations."
        )
        return [] if data.from_store else [Placeholder(title, requirement)]
    rows: list[list[Cell]] = [
        [
            name,
            *policy.format_partition(
                [counts["judged", label, True], counts["judged", label, False]]
            ),
            share,
        ]
        for (label, name), share in zip(
            {True: "At risk", False: "Not at risk"}.items(),
            get_risk_shares(data, counts),
            strict=True,
        )
    ]
    headers = ["Your label", "Wakeful alerted", "It did not", "Share alerted"]
    return [Table(title, headers, rows)]


def build_override_table(data: ReportData) -> Block:
    title, counts, policy = "Overrides of the risk level", data.counts, data.policy
    if not data.from_store:
        return Placeholder(title, "This needs the live service's records: `wakeful report store`.")
    names = {
        "raised": Annotated("Staff raised it", "Wakeful may have missed something"),
        "lowered": Annotated("Staff lowered it", "Wakeful may have alerted needlessly"),
    }
    rows: list[list[Cell]] = [
        [
            name,
            policy.format_count(count := counts["override", direction]),
            policy.format_share(count, counts[ALL]),
        ]
        for direction, name in names.items()
    ]
    note = "A miss that nobody noticed or recorded does not show here."
    return Table(title, ["", "Conversations", "Share"], rows, note)
