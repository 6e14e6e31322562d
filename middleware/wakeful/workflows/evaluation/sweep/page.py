"""Renders the sweep as one self-contained HTML page, which quotes the seekers' words."""

from collections.abc import Sequence

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from wakeful.analysis.batch import sort_turns_by_time
from wakeful.workflows.evaluation.sweep.chart import COLORS, plot_rate
from wakeful.workflows.evaluation.sweep.report import SweepReport
from wakeful.workflows.evaluation.sweep.scoring import System
from wakeful_models.core.records import Conversation

_MAX_LISTED_SESSIONS = 1_000


def render_page(
    source_name: str,
    report: SweepReport,
    systems: Sequence[System],
    conversations: Sequence[Conversation],
) -> str:
    loaders = [PackageLoader(__package__), PackageLoader("wakeful.report")]
    templates = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("sweep.html").render(
        source_name=source_name,
        report=report,
        systems=systems,
        conversations=conversations,
        colors=COLORS,
        max_listed=_MAX_LISTED_SESSIONS,
        plot_rate=plot_rate,
        sort_turns=sort_turns_by_time,
    )
