"""Kinds of counselor message that go with better and worse outcomes.

The outcome paper clusters the messages that its model leans on. That needs a trained model, so we
also compare kinds of message directly with what seekers reported.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import stats

from wakeful.report.comparisons import ALPHA
from wakeful.report.data import ReportData
from wakeful.report.effect_charts import draw_intervals
from wakeful.report.formatting import join_names
from wakeful.report.message_kinds import MessageKinds
from wakeful.report.page import (
    Annotated,
    Block,
    Cell,
    Chart,
    Placeholder,
    Section,
    Table,
    Text,
    build_empty_section,
)
from wakeful_models.core.arrays import Floats
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.outcome.model import OutcomeModel
from wakeful_models.outcome.themes import Theme, find_themes
from wakeful_models.text.scrub import scrub

TITLE = "Counselors' messages and outcomes"

_QUOTE_CHARS = 300
_REPORTED, _MODELLED = "By what seekers reported", "By the outcome model"
_CAUTION = (
    "These are associations, not causes. Counselors write differently to someone who is doing "
    "worse, so a kind of message that goes with worse outcomes may be just the right one. Never "
    "stop asking about safety because of this page. Take it as questions for supervision."
)


def build_section(data: ReportData) -> Section:
    kinds = MessageKinds(data.analyzer.turn_pipeline.encoder)
    (finding, reported), modelled = (
        _build_reported_block(data, kinds),
        _build_modelled_block(data, kinds),
    )
    if isinstance(reported, Placeholder) and isinstance(modelled, Placeholder):
        return build_empty_section(TITLE, f"{reported.text} Or else: {modelled.text}")
    finding = finding or "The outcome model leans on some kinds of message more than on others."
    return Section(TITLE, finding, [Text(_CAUTION), reported, modelled])


def _build_reported_block(data: ReportData, kinds: MessageKinds) -> tuple[str, Block]:
    samples = [
        (kinds.classify(r.load_turns()), r.answers.choices["improved"]) for r in data.with_outcomes
    ]
    documents, improved = [row for row, _ in samples if row], [x for row, x in samples if row]
    counts, min_count = Counter(improved), data.policy.min_compared
    if min(counts[True], counts[False]) < min_count:
        requirement = (
            f"at least {min_count} seekers who were better off afterwards "
            f"and {min_count} who were not"
        )
        return "", Placeholder(
            _REPORTED, f"This needs {requirement}: `improved`, or `before` and `after`."
        )
    rates = {
        name: np.array([100 * row.count(name) / len(row) for row in documents])
        for name in kinds.names
        if sum(name in row for row in documents) >= min_count
    }
    lengths = np.log([len(row) for row in documents])
    effects = {
        name: _estimate_effect(rate, improved, lengths, len(rates)) for name, rate in rates.items()
    }
    if not effects:
        return "", Placeholder(
            _REPORTED, f"This needs a kind of message in {min_count} conversations."
        )
    effects = dict(sorted(effects.items(), key=lambda pair: -pair[1][0]))
    findings = [
        f"{join_names(names)} went with {outcome} outcomes"
        for sign, outcome in ((1, "better"), (-1, "worse"))
        if (
            names := [
                f"“{name}”" for name, (effect, margin) in effects.items() if sign * effect > margin
            ]
        )
    ]
    finding = f"{'; '.join(findings)}. That shows no cause."
    if not findings:
        finding = "No kind of message went clearly with better or worse outcomes."
    note = (
        f"How many more of every 100 counselor messages were of each kind when the seeker was "
        f"better off afterwards ({counts[True]:,} people) than when not ({counts[False]:,}), "
        "allowing for the conversation's length. Where a line crosses zero, chance could explain "
        "it. In brackets: the kind's share of all messages. A program sorts the messages, "
        "and is often wrong about any one of them."
    )
    labelled = {f"{name} ({rates[name].mean():.1f}%)": effect for name, effect in effects.items()}
    axis_labels = ("goes with worse outcomes", "goes with better outcomes")
    rows = [[name, f"{x:+.1f} ± {margin:.1f}"] for name, (x, margin) in labelled.items()]
    svg, headers = draw_intervals(labelled, axis_labels), ["Kind of message", "Difference per 100"]
    return finding, Chart(_REPORTED, svg, note, headers=headers, rows=rows)


def _estimate_effect(
    rates: Floats, improved: Sequence[bool], lengths: Floats, kind_count: int
) -> tuple[float, float]:
    """Return the regression coefficient of `improved` and its Bonferroni-corrected margin.

    Length is a covariate, as greetings are a larger share of short conversations. Errors are
    heteroskedasticity-robust (HC1), as a share of few messages varies more.
    """
    design = np.column_stack([improved, lengths - lengths.mean(), np.ones(len(rates))])
    inverse, degrees_of_freedom = np.linalg.pinv(design), len(rates) - design.shape[1]
    residuals = rates - design @ inverse @ rates
    error = np.sqrt(((inverse[0] * residuals) ** 2).sum() * len(rates) / degrees_of_freedom)
    margin = stats.t.isf(ALPHA / 2 / kind_count, degrees_of_freedom) * error
    # The minimum margin prevents a rounding error from being significant at zero variance.
    return float(inverse[0] @ rates), max(float(margin), 1e-6)


def _build_modelled_block(data: ReportData, kinds: MessageKinds) -> Block:
    model = data.analyzer.bundle.get_predictor(OutcomeModel)
    has_predictions = any(record.result.outcome for record in data.sample)
    if model is None or not has_predictions or not data.can_plot("outcome"):
        return Placeholder(
            _MODELLED, "This needs a model of your own, from `wakeful train outcome`."
        )
    sessions = ((r.load_turns(), r.answers.choices.get("improved")) for r in data.sample)
    themes = [t for t in find_themes(model, sessions) if t.session_count >= data.policy.min_size]
    if not themes:
        requirement = (
            f"a kind of message that the model leans on in {data.policy.min_size} conversations"
        )
        return Placeholder(_MODELLED, f"This needs {requirement}.")
    example_texts = {text for theme in themes for text in theme.examples}
    turns = {
        t.text: t
        for r in data.sample
        for t in r.load_turns()
        if t.text in example_texts and t.role == Role.COUNSELOR
    }
    rows: list[list[Cell]] = [
        [
            _format_theme(theme, kinds, turns, data.scope.quotes),
            "Better outcomes" if theme.improved else "Worse outcomes",
            data.policy.format_count(theme.session_count),
        ]
        for theme in themes
    ]
    note = (
        f"Groups of similar messages that weighed most in the model's confident predictions, in a "
        f"sample of {len(data.sample):,} conversations. "
        "Each is named after the kind that it is most like."
    )
    if model.metadata.starter:
        note += " This is the starter model, which learnt from model-written conversations."
    return Table(_MODELLED, ["Messages most like", "Go with", "Conversations"], rows, note)


def _format_theme(
    theme: Theme, kinds: MessageKinds, turns: dict[str, EncodedTurn], quotes: bool
) -> Cell:
    counts = Counter(filter(None, kinds.classify([turns[t] for t in theme.examples if t in turns])))
    name = counts.most_common(1)[0][0] if counts else "No listed kind"
    examples = " ".join(f"“{scrub(text)[:_QUOTE_CHARS]}”" for text in theme.examples)
    return Annotated(name, examples) if quotes else name
