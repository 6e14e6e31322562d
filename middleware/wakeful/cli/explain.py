"""`wakeful explain`."""

import json

from wakeful.cli.options import Config, Models, ResultsOut, Transcripts


def explain_tags(
    file: Transcripts, out: ResultsOut, models: Models = None, config: Config = None
) -> None:
    """Give each suggested tag's supporting turns and natural keywords."""
    from wakeful.analysis.analyzer import Analyzer
    from wakeful.analysis.batch import AnalyzedConversation
    from wakeful.analysis.checkpoint import build_run_fingerprint
    from wakeful.analysis.files import analyze_file, check_paths
    from wakeful.settings.root import load_settings
    from wakeful.workflows.sources import open_source
    from wakeful_models.tags.integrated_gradients import IntegratedGradientsAttributor
    from wakeful_models.tags.keywords import KeywordFinder
    from wakeful_models.tags.support import find_supporting_turns

    check_paths(file, out)
    settings = load_settings(config, models)
    source, analyzer = open_source(file, settings), Analyzer(settings)
    attributor = IntegratedGradientsAttributor(analyzer.bundle.tags, analyzer.bundle.encoder)
    finder = KeywordFinder(attributor, analyzer.turn_pipeline.matcher.segmenter)

    def render_line(analyzed: AnalyzedConversation) -> str:
        result = analyzed.result
        support = find_supporting_turns(analyzer.bundle.tags, analyzed.turns, result.suggested_tags)
        tags = [
            {
                "tag": tag,
                "keywords": finder.find_keywords(tag, [turn.text for turn in turns]),
                "turns": [turn.model_dump(exclude={"turn_id"}) for turn in turns],
            }
            for tag, turns in support.items()
        ]
        return json.dumps({"id": result.id, "tags": tags}, ensure_ascii=False)

    analyze_file(analyzer, source, out, render_line, build_run_fingerprint("explain", analyzer))
