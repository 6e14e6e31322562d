"""Measures a bundle's helpfulness on Counsel Chat's unseen questions, and on ESConv's sessions.

python benchmarks/helpfulness_accuracy.py PUBLIC_SETS [BUNDLE]
"""

import gzip
import json
import sys
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.settings.root import Settings
from wakeful.workflows.evaluation.helpfulness import evaluate_helpfulness
from wakeful.workflows.evaluation.tables import print_report
from wakeful_models.training.helpfulness.counsel_chat import read_counsel_chat
from wakeful_models.training.public_chats import read_esconv
from wakeful_models.transcripts.labels import Labelled

TARGET_SPEARMAN = 0.30


def read_support_ratings(path: Path) -> Labelled[float]:
    """Each seeker's ratings of the supporter's empathy and relevance, averaged."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        surveys = [json.loads(line)["survey_score"]["seeker"] for line in file]
    labelled = Labelled[float]([], [])
    for conversation, survey in zip(read_esconv(path), surveys, strict=True):
        if survey.get("empathy") and survey.get("relevance"):
            labelled.conversations.append(conversation)
            labelled.labels.append((int(survey["empathy"]) + int(survey["relevance"])) / 2)
    return labelled


def main(public_directory: Path, bundle: Path | None = None) -> None:
    analyzer = Analyzer(Settings(models=bundle))
    print("\n# Counsel Chat: votes for answers to unseen questions")
    votes = evaluate_helpfulness(analyzer, "Counsel Chat", read_counsel_chat(public_directory)[1])
    print_report(votes)
    print("\n# ESConv: whole sessions, against the seekers' ratings. There is no target")
    sessions = read_support_ratings(public_directory / "esconv/valid.jsonl.gz")
    print_report(evaluate_helpfulness(analyzer, "ESConv", sessions))
    correlation = votes.rows[0].metrics["spearman"].value
    if correlation < TARGET_SPEARMAN:
        sys.exit(f"Missed: Spearman on Counsel Chat is {correlation:.3f}, under {TARGET_SPEARMAN}.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
