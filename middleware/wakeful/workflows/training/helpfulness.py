"""Trains the helpfulness model on a helpline's votes or ratings."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.files import analyze_all
from wakeful.settings.root import Settings
from wakeful.workflows.training.components import create_base_analyzer, stage_component
from wakeful_models.helpfulness.speech import Exchange
from wakeful_models.training.helpfulness.card import write_card
from wakeful_models.training.helpfulness.fit import build_usable_sample, fit_model
from wakeful_models.training.helpfulness.sample import Rated, read_ratings
from wakeful_models.training.helpfulness.validation import predict_baselines, select_best
from wakeful_models.training.helpfulness.word_lists import read_word_lists
from wakeful_models.transcripts.labels import Labelled
from wakeful_models.transcripts.source import Source

logger = logging.getLogger(__name__)

_LIMITS = "Its weights and topics\nreflect the transcripts' wording, so guard it as you guard them."
_LICENSED = "\n`model.json` holds the words of your LIWC dictionary, so their licence covers it."
_NO_BETTER = "In validation it did no better than length alone. Label more conversations."


def train_helpfulness(
    settings: Settings, source: Source, output_directory: Path, dictionaries: Sequence[Path]
) -> Path:
    lists, data = read_word_lists(dictionaries), read_ratings(source)
    analyzer = create_base_analyzer(settings, output_directory, "helpfulness")
    sample = build_usable_sample(str(source), list(read_exchanges(analyzer, data)), lists)
    fit = fit_model(sample, lists, analyzer.turn_pipeline.encoder)
    notes = sample.notes
    if select_best(sample, {**predict_baselines(sample), "model": fit.scores}) != "model":
        notes.append(_NO_BETTER)
    for note in notes:
        logger.warning(note)
    dictionary_names = "".join(f" and `{path.name}`" for path in dictionaries)
    origin = (
        f"Trained on {datetime.now(UTC):%Y-%m-%d} from `{Path(source.name).name}`, with the labels "
        f"given there.\nWords are counted with Wakeful's model-written lists{dictionary_names}."
    )
    with stage_component(analyzer.bundle, output_directory / "helpfulness") as staging_directory:
        fit.model.save(staging_directory)
        card = write_card(
            staging_directory,
            fit,
            sample,
            analyzer.turn_pipeline.matcher.segmenter,
            "\n\n".join([origin, *notes]),
            _LIMITS + _LICENSED * bool(dictionaries),
        )
    return output_directory / "helpfulness" / card.name


def read_exchanges(analyzer: Analyzer, data: Labelled[float]) -> Iterator[Rated]:
    """Yield each speaker's words and mean vector, without retaining per-turn vectors."""
    for analyzed, label in zip(analyze_all(analyzer, data.conversations), data.labels, strict=True):
        exchange = Exchange.from_turns(analyzed.turns, analyzer.turn_pipeline.matcher.segmenter)
        yield Rated(exchange, exchange.resolve_language(analyzed.result.language.code), label)
