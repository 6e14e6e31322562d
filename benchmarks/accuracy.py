"""Measures tags and departure on data that the bundle was not trained or tuned on.

python benchmarks/accuracy.py PUBLIC_SETS [BUNDLE]
"""

import sys
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.schemas.result import Result
from wakeful.settings.root import Settings
from wakeful.workflows.evaluation import tasks
from wakeful.workflows.evaluation.tables import print_report
from wakeful.workflows.sources import open_source
from wakeful_models.core.records import Conversation
from wakeful_models.training.dialogues import WHOLE_CHAT_KIND, read_dialogues
from wakeful_models.training.public import read_public_sets
from wakeful_models.transcripts.labels import (
    Labelled,
    read_choices,
    read_risk_labels,
    read_tag_labels,
)
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_policies.departure import Ending

UNSEEN = Path(__file__).parents[1] / "models/examples/unseen"
COMMON_TAGS = {"anxiety_stress", "depressed", "relationship", "substance_abuse"}
SET_TAGS = {
    "reddit": COMMON_TAGS | {"eating_body_image", "isolated", "suicide"},
    "counsel_chat": COMMON_TAGS | {"gender_sexual_identity", "grief"},
}


def main(public_directory: Path, bundle: Path | None = None) -> None:
    analyzer = Analyzer(Settings(models=bundle))

    def analyze_all(conversations: list[Conversation]) -> list[Result]:
        return [analyzed.result for analyzed in analyze_conversations(analyzer, conversations)]

    def print_evaluation(title: str, evaluate, data: Labelled) -> None:
        print(f"\n# {title}")
        print_report(evaluate(analyzer, data, analyze_all(data.conversations)))

    cases, known = (
        open_source(TranscriptLocation.parse(UNSEEN / "risk.jsonl"), Settings()),
        analyzer.bundle.tags.tags,
    )
    print_evaluation("Model-written cases", tasks.evaluate_risk, read_risk_labels(cases, 1, 1))
    print_evaluation(
        "Model-written cases", tasks.evaluate_tags, read_tag_labels(cases, 1, known, False)
    )
    held_out = [
        dialogue
        for dialogue in read_dialogues(UNSEEN.with_name("dialogues"))
        if dialogue.kind == WHOLE_CHAT_KIND and dialogue.is_held_out
    ]
    chats = [Conversation(id=1, turns=list(map(vars, chat.turns))) for chat in held_out]
    labelled_chats = Labelled(chats, [chat.tags for chat in held_out])
    print_evaluation("Model-written whole chats", tasks.evaluate_tags, labelled_chats)
    endings = read_choices(
        open_source(TranscriptLocation.parse(UNSEEN / "departure.jsonl"), Settings()),
        "ending",
        list(Ending),
        1,
    )
    print_evaluation("Model-written endings", tasks.evaluate_departure, endings)
    phrases_alone = Analyzer(Settings(models=bundle, departure={"use_model": False}))
    results = [item.result for item in analyze_conversations(phrases_alone, endings.conversations)]
    print("\n# Model-written endings, by phrases alone")
    print_report(tasks.evaluate_departure(phrases_alone, endings, results))

    holdout = read_public_sets(public_directory)[1]
    for source, tags in SET_TAGS.items():
        examples = [e for e in holdout if e.source == source and tags <= e.known]
        chats = [Conversation(id=1, turns=[{"role": "seeker", "text": e.text}]) for e in examples]
        labels = [example.labels & tags for example in examples]
        print_evaluation(source, tasks.evaluate_tags, Labelled(chats, labels))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
