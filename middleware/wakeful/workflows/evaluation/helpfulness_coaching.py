"""Explains a transcript file's helpfulness, conversation by conversation and as a whole."""

import json
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import AnalyzedConversation
from wakeful.analysis.files import analyze_file
from wakeful.workflows.evaluation.helpfulness import require_helpfulness_model
from wakeful_models.heads.predictor import Unavailable
from wakeful_models.helpfulness.coaching import Coach, Explanation
from wakeful_models.helpfulness.overview import Overview, Summary
from wakeful_models.transcripts.source import Source

_SHOWN_CUES = 15


def coach_source(
    analyzer: Analyzer, source: Source, output_path: Path, with_replies: bool
) -> Overview:
    coach = Coach(require_helpfulness_model(analyzer), analyzer.turn_pipeline.matcher.segmenter)
    summary = Summary(coach)

    def render(analyzed: AnalyzedConversation) -> str:
        turns, language = analyzed.turns, analyzed.result.language.code
        explanation = coach.explain(turns, language)
        if isinstance(explanation, Explanation):
            summary.add(explanation)
        line = {"id": analyzed.result.id, **_format_fields(explanation)}
        if with_replies:
            replies = coach.explain_replies(turns, language).items()
            line["replies"] = [{"turn": index, **_format_fields(reply)} for index, reply in replies]
        return json.dumps(line, ensure_ascii=False)

    # No recipe, so nothing is resumed: the summary must see every conversation.
    analyze_file(analyzer, source, output_path, render)
    return summary.build_overview()


def _format_fields(explanation: Explanation | Unavailable) -> dict[str, Any]:
    if isinstance(explanation, Unavailable):
        return {"helpfulness": None, "unavailable": explanation.reason}
    return {"helpfulness": explanation.model_dump(), "unavailable": None}


def print_overview(overview: Overview) -> None:
    console = Console(markup=False, highlight=False)
    if not overview.count:
        console.print("No conversation could be rated. Each line of the results says why.")
        return
    title = f"helpfulness, {overview.count} conversations"
    cues = Table("cue", "strength", "direction", title=title, box=box.SIMPLE)
    for importance in overview.cues[:_SHOWN_CUES]:
        cues.add_row(importance.cue, f"{importance.strength:.4f}", f"{importance.direction:+.2f}")
    console.print(cues)
    groups = {
        "style": overview.styles,
        "source": overview.by_source,
        "type": overview.by_type,
    }
    for heading, sums in groups.items():
        table = Table(heading, "raises", "lowers", "share", box=box.SIMPLE)
        for name, total in list(sums.items())[:_SHOWN_CUES]:
            figures = f"{total.positive:+.3f}", f"{total.negative:+.3f}", f"{total.share:.1%}"
            table.add_row(name, *figures)
        console.print(table)
    console.print(
        "Direction is near +1 where more of a cue goes with a higher score. That shows no cause. "
        "Use this for coaching, never to rank counselors."
    )
