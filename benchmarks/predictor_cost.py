"""What outcome, early warning and helpfulness add to the analysis of a turn.

python benchmarks/predictor_cost.py [BUNDLE]

Only the models' work is timed. Storage and HTTP would make the share smaller.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from figures import Figure, report_figures
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.session_state import SessionAnalysisState
from wakeful.schemas.result import SessionFacts
from wakeful.settings.root import Settings
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.training.examples import read_written_examples

SESSIONS = 20
TURNS_PER_SESSION = 30


def time_session(analyzer: Analyzer, texts: list[str]) -> float:
    started, stored, turns = time.process_time(), None, []
    facts = SessionFacts(id="c", session_id="s", turn_count=len(texts))
    for number, text in enumerate(texts):
        role, state = (
            (Role.SEEKER, Role.COUNSELOR)[number % 2],
            SessionAnalysisState.from_json(stored),
        )
        turns.append(
            EncodedTurn(None, role, text, 30.0 * number, *analyzer.turn_pipeline.encode([text]))
        )
        analyzer.turn_pipeline.process_turn(state.assessment, turns[-1])
        analyzer.build_result(facts, state.assessment, None).model_dump_json()
        stored = state.model_dump_json()
    analyzer.build_result(facts, state.assessment, analyzer.classify_departure(turns), turns)
    return time.process_time() - started


def main(directory: Path | None = None) -> None:
    analyzer = Analyzer(Settings(models=directory))
    full_bundle = analyzer.bundle
    bundles = full_bundle, replace(full_bundle, predictors={})
    examples = read_written_examples(Path(__file__).parents[1] / "models/examples/train")
    texts, seconds = [example.text for example in examples if example.language == "en"], [0.0, 0.0]
    for session in range(SESSIONS):
        # Each goes first in turn, as the second finds its words in the caches. The suffix keeps
        # it from finding the detector's vectors there too.
        for index in (session % 2, 1 - session % 2):
            analyzer.bundle = analyzer.turn_pipeline.bundle = bundles[index]
            sample = texts[session::SESSIONS][:TURNS_PER_SESSION]
            seconds[index] += time_session(analyzer, [f"{text} {index}" for text in sample])
    scale = 1_000 / SESSIONS / TURNS_PER_SESSION
    details = f"{seconds[0] * scale:.2f} and {seconds[1] * scale:.2f} ms"
    measure = "A turn's analysis with the predictors, against without"
    report_figures(Figure(measure, seconds[0] / seconds[1], details, maximum=1.15))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
