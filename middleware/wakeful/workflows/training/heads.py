"""Trains the risk head or the tag head on a helpline's labels."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wakeful.analysis.batch import analyze_chunk
from wakeful.analysis.files import analyze_all
from wakeful.settings.root import Settings
from wakeful.workflows.training.components import create_base_analyzer, stage_component
from wakeful_models.core.errors import WakefulError
from wakeful_models.pipeline.bundle import LONG_CONTEXT_DIRECTORY, Bundle
from wakeful_models.tags.document import format_document
from wakeful_models.training.adaptation import Session, adapt_tags
from wakeful_models.training.card import format_results_table, write_card
from wakeful_models.training.risk_adjustment import fit_risk_adjustment
from wakeful_models.training.tags import add_safety_tags
from wakeful_models.transcripts.labels import read_risk_labels, read_tag_labels
from wakeful_models.transcripts.source import Source

if TYPE_CHECKING:
    from wakeful_models.training.long_context import Recipe

_MIN_CONVERSATIONS = 20
_MIN_PER_LABEL = 5


def train_risk(settings: Settings, source: Source, output_directory: Path) -> Path:
    data = read_risk_labels(source, _MIN_CONVERSATIONS, _MIN_PER_LABEL)
    analyzer = create_base_analyzer(settings, output_directory, "risk")
    risk_scorer = analyzer.turn_pipeline.risk_scorer
    if risk_scorer.uses_standalone_head:
        # The adjustment replaces a standalone head, so it must not be fitted on top of one.
        # Neither Dask workers nor the cache would see this change, so both are bypassed.
        risk_scorer.uses_standalone_head = False
        analyzed = analyze_chunk(analyzer, list(data.conversations))
    else:
        analyzed = list(analyze_all(analyzer, data.conversations))
    model, held_out = fit_risk_adjustment(
        analyzer.bundle.risk,
        [Session.from_turns(x.turns, x.assessment) for x in analyzed],
        [zip(x.turns, x.risk_scores, strict=True) for x in analyzed],
        [x.at_risk for x in data.labels],
    )
    thresholds = {"at least elevated": settings.risk.threshold}
    with stage_component(analyzer.bundle, output_directory / "risk") as staging_directory:
        model.save(staging_directory)
        card = write_card(staging_directory, analyzer.bundle, source.name, thresholds, held_out)
    return output_directory / "risk" / card.name


def train_tags(
    settings: Settings,
    source: Source,
    output_directory: Path,
    skip_rare: bool,
    recipe: Recipe | None,
) -> Path:
    base_tags = Bundle.load(settings.models).tags
    known = [*base_tags.head_tags, *settings.tags.names.values()]
    data = read_tag_labels(source, _MIN_CONVERSATIONS, known, allow_new=True)
    counts = Counter(tag for session_tags in data.labels for tag in session_tags)
    rare = sorted(t for t, count in counts.items() if count < _MIN_PER_LABEL and t not in known)
    if rare and (not skip_rare or len(rare) == len(counts)):
        raise WakefulError(
            f"{source}: too few examples of the new tags {', '.join(map(repr, rare[:10]))}. Each "
            f"needs {_MIN_PER_LABEL}. Check the spelling, add more, or use --skip-rare-tags."
        )
    analyzer = create_base_analyzer(settings, output_directory, "tags")
    sessions, documents = [], []
    for analysis in analyze_all(analyzer, data.conversations):
        sessions.append(Session.from_turns(analysis.turns, analysis.assessment))
        documents.append(
            format_document(analysis.turns, analysis.result.priority) if recipe else ""
        )
    tags = sorted({*counts} - {*rare})
    model, held_out = adapt_tags(analyzer.bundle, sessions, data.labels, tags, settings.tags.names)
    with stage_component(analyzer.bundle, output_directory / "tags") as staging_directory:
        add_safety_tags(model, base_tags).save(staging_directory)
        card = write_card(
            staging_directory, analyzer.bundle, source.name, model.metadata.thresholds, held_out
        )
        if recipe:
            _add_ensemble(recipe, documents, data.labels, tags, card)
    return output_directory / "tags" / card.name


def _add_ensemble(
    recipe: Recipe,
    documents: list[str],
    labels: list[frozenset[str]],
    tags: list[str],
    card: Path,
) -> None:
    from wakeful_models.training.long_context import train_long_context

    targets = np.array(
        [[tag in session_tags for tag in tags] for session_tags in labels], np.float32
    )
    tested = train_long_context(
        recipe, documents, tags, targets, card.parent / LONG_CONTEXT_DIRECTORY
    )
    with card.open("a", encoding="utf-8") as file:
        file.write(
            f"\n## The long-context ensemble\n\nIt starts from `{recipe.encoder}`, and gives the "
            "tags at the close. These figures are from a fifth of the conversations, which took "
            f"no part in its training or its thresholds.\n\n{format_results_table(*tested)}\n"
        )
