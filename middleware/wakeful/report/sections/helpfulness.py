"""The helpfulness paper's SHAP plots, for the service as a whole."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from scipy.stats import rankdata

from wakeful.report.data import ReportData
from wakeful.report.effect_charts import draw_diverging_bars, draw_swarm
from wakeful.report.formatting import format_cue, join_names
from wakeful.report.page import Bar, Block, Cell, Chart, Section, Table, Text, build_empty_section
from wakeful.schemas.display_names import get_display_name
from wakeful_models.heads.predictor import Unavailable
from wakeful_models.helpfulness.coaching import Coach, Explanation
from wakeful_models.helpfulness.linear_features import LINEAR_FEATURES
from wakeful_models.helpfulness.model import HelpfulnessModel
from wakeful_models.helpfulness.overview import Cumulative, Importance, Summary

TITLE = "Ways of writing and helpfulness"

_MAX_EXPLAINED, _MAX_POINTS = 500, 150
_MAX_CUES = 12
_MIN_CORRELATION = 0.3
_AXIS_LABELS = ("lower estimate", "higher estimate")
_TERCILES = {"sky": "Little of it", "grey": "Some", "red": "Much of it"}
_LINEAR_FEATURE_NAMES = {cue.name for cue in LINEAR_FEATURES}


def build_section(data: ReportData) -> Section:
    model, min_count = (
        data.analyzer.bundle.get_predictor(HelpfulnessModel),
        data.policy.min_compared,
    )
    if model is None:
        return build_empty_section(TITLE, "This needs a model, from `wakeful train helpfulness`.")
    if not data.can_plot("helpfulness"):
        requirement = "your own model, from `wakeful train helpfulness`, or `--starter-plots`"
        return build_empty_section(TITLE, f"This needs {requirement}.")
    coach = Coach(model, data.analyzer.turn_pipeline.matcher.segmenter)
    explanations = (coach.explain(r.load_turns(), r.result.language.code) for r in data.sample)
    results = list(islice(explanations, _MAX_EXPLAINED))
    explained = [item for item in results if isinstance(item, Explanation)]
    if len(explained) < min_count:
        reasons = Counter(r.reason for r in results if isinstance(r, Unavailable)).most_common(1)
        common_reasons = [reason for reason, count in reasons if count >= data.policy.min_size]
        requirement = f"This needs at least {min_count} conversations that the model can rate."
        return build_empty_section(TITLE, " ".join([requirement, *common_reasons]))
    summary = Summary(coach)
    for explanation in explained:
        summary.add(explanation)
    overview = summary.build_overview()
    cues = [item for item in overview.cues if _is_common(item, explained, data)][:_MAX_CUES]
    if not cues:
        return build_empty_section(
            TITLE, "This needs conversations that differ in what the model reads."
        )
    blocks: list[Block] = [
        Text(_build_caution(explained)),
        _build_table(cues),
        _build_swarm_chart(cues, explained),
    ]
    styles = {name: item for name, item in overview.styles.items() if item.share}
    blocks += [_build_sum_chart("By style of writing", styles)] if styles else []
    blocks.append(_build_sum_chart("By whose words", overview.by_source))
    return Section(TITLE, _build_finding(cues, model.metadata.starter), blocks)


def _is_common(cue: Importance, explained: Sequence[Explanation], data: ReportData) -> bool:
    """Return False for a cue that so few people vary on that the plot would identify them."""
    values = Counter(item.values[cue.cue] for item in explained)
    return cue.strength > 0 and values.total() - max(values.values()) >= data.policy.min_size


def _build_finding(cues: Sequence[Importance], starter: bool) -> str:
    names = [
        format_cue(item.cue).partition(": ")[2]
        for item in cues
        if item.cue.startswith("counselor.") and item.cue not in _LINEAR_FEATURE_NAMES
    ]
    owner = "a starter model's" if starter else "your model's"
    features = f"the counselor's {join_names(names[:3])}" if names else "what was said overall"
    return f"What went most with {owner} estimate of helpfulness: {features}. That shows no cause."


def _build_caution(explained: Sequence[Explanation]) -> str:
    text = (
        f"A model estimated how helpful {len(explained):,} sampled conversations would be found. "
        "SHAP values show how far each feature of the writing moved that estimate. They describe "
        "the model: they are associations, for coaching, and no measure of any counselor."
    )
    if explained[0].starter:
        text += (
            " This is the starter model, which learnt from readers' votes on a public "
            "question-and-answer site, and not from your seekers."
        )
    caveat = Counter(item.caveat for item in explained).most_common(1)[0][0]
    return f"{text} {caveat or ''}".strip()


def _build_table(cues: Sequence[Importance]) -> Table:
    def format_direction(cue: Importance) -> str:
        if cue.cue in _LINEAR_FEATURE_NAMES or abs(cue.direction) < _MIN_CORRELATION:
            return "No one direction"
        return "A higher estimate" if cue.direction > 0 else "A lower estimate"

    rows: list[list[Cell]] = [
        [
            format_cue(c.cue),
            format_direction(c),
            f"{c.strength:.3f}",
            Bar(c.strength / cues[0].strength),
        ]
        for c in cues
    ]
    headers = ["Feature", "More of it goes with", "Weight", ""]
    return Table("What weighs most", headers, rows, "Weight is the mean absolute SHAP value.")


def _build_swarm_chart(cues: Sequence[Importance], explained: Sequence[Explanation]) -> Chart:
    shown, dots, colors = explained[:_MAX_POINTS], {}, list(_TERCILES)
    for cue in (item.cue for item in cues):
        ranks = (rankdata([item.values[cue] for item in shown]) - 0.5) / len(shown)
        dots[format_cue(cue)] = [
            (item.shap[cue], "grey" if cue in _LINEAR_FEATURE_NAMES else colors[int(3 * rank)])
            for item, rank in zip(shown, ranks, strict=True)
        ]
    note = "Each dot is one conversation. Zero is the average of those that the model learnt from."
    legend = list(_TERCILES.items())
    return Chart(
        "How each feature moves the estimate", draw_swarm(dots, _AXIS_LABELS), note, legend
    )


def _build_sum_chart(title: str, sums: Mapping[str, Cumulative]) -> Chart:
    names = {"synchrony": "How alike the two write"}
    pairs = {
        names.get(n) or get_display_name(n): (item.negative, item.positive)
        for n, item in sums.items()
    }
    note = "The features' average downward and upward SHAP values, added up."
    return Chart(title, draw_diverging_bars(pairs, _AXIS_LABELS), note)
