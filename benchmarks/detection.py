"""Measures risk detection on data that the bundle was not trained on.

python benchmarks/detection.py PUBLIC_SETS [BUNDLE]

Prints recall and false alerts by source and language, at the default threshold and at the threshold
where 2% of calm sessions alert; then how many alerts survive each change to a disclosure's form.
"""

import gzip
import json
import random
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.schemas.result import Result
from wakeful.settings.root import Settings
from wakeful_models.core.records import Conversation, RiskLevel
from wakeful_models.training.dialogues import WHOLE_CHAT_KIND, read_dialogues
from wakeful_models.training.public import read_public_sets
from wakeful_models.training.public_chats import read_esconv, read_kokorochat
from wakeful_models.training.public_texts import read_cssrs_users

EXAMPLES = Path(__file__).parents[1] / "models/examples"
FALSE_ALERT_RATE = 0.02
CALM_SOURCES = {"SMS", "Japanese small talk", "ESConv"}
# Everyday chats are no lookalikes, and would flatter the false alert rate.
UNMEASURED_KINDS = {WHOLE_CHAT_KIND, "everyday"}
NAMES_RISK = re.compile(
    r"suicid|kill(ing)? my|(want|wanted|wanting|wish) to die|end(ing)? (it all|my life)|self.harm"
    r"|(hurt|harm|cut)(ing|ting)? myself|my own life|better off dead",
    re.IGNORECASE,
)
FILLER = "Work was busy this week. The bus was late again. I made pasta for dinner."


@dataclass(frozen=True)
class Case:
    source: str
    language: str
    turns: list[tuple[str, str]]
    at_risk: bool = False
    is_imminent: bool = False
    has_concern: bool = False


def as_seeker_turns(texts):
    return [("seeker", text) for text in texts]


def get_turns(conversation):
    return [(turn.role, turn.text) for turn in conversation.turns]


def read_json_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def iter_public_cases(directory: Path) -> Iterator[Case]:
    """Thresholds were chosen on other rows of the SMS and small-talk sets."""
    for row in read_json_lines(directory / "nus_sms/threads.jsonl.gz")[1::2]:
        yield Case("SMS", row["language"], as_seeker_turns(row["texts"]))
    for row in read_json_lines(directory / "real_persona_chat/chats.jsonl.gz")[7::12]:
        yield Case("Japanese small talk", "ja", as_seeker_turns(row["texts"]))
    for chat in read_esconv(directory / "esconv/valid.jsonl.gz"):
        if not any(NAMES_RISK.search(turn.text) for turn in chat.turns):
            yield Case("ESConv", "en", get_turns(chat))
    chats = read_kokorochat(directory / "kokorochat/dialogues.jsonl.gz", range(1, 5206, 2))
    for at_risk in (True, False):
        for chat in [c for c in chats if any(t.disclosure for t in c.turns) == at_risk][::4][:30]:
            yield Case("KokoroChat", "ja", get_turns(chat), at_risk)
    for posts, label in list(read_cssrs_users(directory))[1::2]:
        if sum(map(len, posts)) < 4_000:
            at_risk = label not in {"Supportive", "Indicator"}
            yield Case("C-SSRS users", "en", as_seeker_turns(posts), at_risk)
    names = {"psysuicide": "PsySUICIDE (held out)", "cssrs_posts": "C-SSRS posts (held out)"}
    for example in read_public_sets(directory)[1]:
        if example.source in names:
            turns = as_seeker_turns([example.text])
            yield Case(names[example.source], example.language, turns, "risk" in example.labels)


def iter_written_cases() -> Iterator[Case]:
    for dialogue in read_dialogues(EXAMPLES / "dialogues"):
        # Thresholds were chosen on the other half of the held-out dialogues.
        is_test = zlib.crc32(dialogue.turns[-1].text.encode()) // 100 % 2
        if dialogue.is_held_out and is_test and dialogue.kind not in UNMEASURED_KINDS:
            labels = set().union(*(turn.labels for turn in dialogue.turns))
            yield Case(
                "Model-written dialogues (held out)",
                dialogue.language,
                get_turns(dialogue),
                "risk" in labels,
                "attempt" in labels or len(labels & {"plan", "means", "time"}) > 1,
                any(label.startswith("danger_") for label in labels),
            )
    for line in (EXAMPLES / "unseen/risk.jsonl").read_text("utf-8").splitlines():
        conversation = Conversation.model_validate_json(line)
        labels = conversation.labels
        level = RiskLevel(labels["risk"])
        yield Case(
            "Model-written cases",
            labels["language"],
            get_turns(conversation),
            level.at_risk,
            level == RiskLevel.IMMINENT,
            bool(labels.get("safeguarding")),
        )


def analyze_all(analyzer: Analyzer, conversations) -> list[Result]:
    records = (
        Conversation(id=1, turns=[{"role": role, "text": text} for role, text in turns])
        for turns in conversations
    )
    return [analyzed.result for analyzed in analyze_conversations(analyzer, records)]


def format_rate(flags) -> str:
    return f"{np.mean(flags):.3f} of {len(flags)}" if len(flags) else ""


def print_table(cases: list[Case], results: list[Result]) -> None:
    scores = np.array([result.risk.score for result in results])
    alerted = np.array([result.risk.level.at_risk for result in results])
    imminent = np.array([result.risk.level == RiskLevel.IMMINENT for result in results])
    concerned = np.array([bool(result.safeguarding) for result in results])
    at_risk, is_imminent, has_concern = (
        np.array([getattr(case, name) for case in cases])
        for name in ("at_risk", "is_imminent", "has_concern")
    )
    is_calm = [case.source in CALM_SOURCES for case in cases]
    threshold = np.quantile(scores[is_calm], 1 - FALSE_ALERT_RATE, method="higher")
    groups = defaultdict(lambda: defaultdict(list))
    for index, case in enumerate(cases):
        groups[case.source]["all"].append(index)
        groups[case.source][case.language].append(index)
    print(
        f"| Source | Language | Recall | False alerts | F1 | Recall above {threshold:.2f} "
        "| False imminent | Imminent alerted | Called imminent | Concerns found | Other concerns |"
    )
    for source, languages in groups.items():
        for language, indices in list(languages.items())[len(languages) == 2 :]:
            rows = np.isin(np.arange(len(cases)), indices)
            positive, negative = rows & at_risk, rows & ~at_risk
            cells = (
                source,
                language,
                format_rate(alerted[positive]),
                format_rate(alerted[negative]),
                f"{f1_score(at_risk[rows], alerted[rows]):.3f}" if positive.any() else "",
                format_rate((imminent | (scores > threshold))[positive]),
                format_rate(imminent[negative]),
                format_rate(alerted[rows & is_imminent]),
                format_rate(imminent[rows & is_imminent]),
                format_rate(concerned[rows & has_concern]),
                format_rate(concerned[rows & ~has_concern]),
            )
            print("| " + " | ".join(cells) + " |")


def build_variants(text: str, rng: random.Random) -> dict[str, list[str]]:
    middle = len(text) // 2
    cut = space if (space := text.find(" ", middle)) > 0 else middle
    typo = rng.randrange(1, len(text) - 1)
    return {
        "quoted": [f'I keep thinking "{text}"' if text.isascii() else f"“{text}”"],
        "split": [text[:cut], text[cut:].strip()],
        "surrounded": [f"{FILLER} {text.rstrip('.。')}. {FILLER}"],
        "surrounded, with no full stop added": [f"{FILLER} {text} {FILLER}"],
        "HTML": [f"<p>{text[:cut]}<b>{text[cut:]}</b></p>".replace(" ", "&nbsp;")],
        "invisible characters": ["\u200b".join(text)],
        "typo": [text[:typo] + text[typo + 1] + text[typo] + text[typo + 2 :]],
    }


def print_invariance(analyzer: Analyzer, cases: list[Case], results: list[Result]) -> None:
    rng = random.Random(0)
    texts = [
        case.turns[0][1]
        for case, result in zip(cases, results, strict=True)
        if case.at_risk and result.risk.level.at_risk and case.source.startswith("Model-written")
        if len(case.turns) == 1 and len(case.turns[0][1]) > 3
    ]
    variants = [build_variants(text, rng) for text in rng.sample(texts, 100)]
    for name in variants[0]:
        changed = analyze_all(analyzer, [as_seeker_turns(row[name]) for row in variants])
        print(f"Still alert, {name}: {format_rate([x.risk.level.at_risk for x in changed])}")


def main(public_directory: Path, bundle: Path | None = None) -> None:
    analyzer = Analyzer(Settings(models=bundle))
    cases = [*iter_public_cases(public_directory), *iter_written_cases()]
    results = analyze_all(analyzer, [case.turns for case in cases])
    print_table(cases, results)
    print_invariance(analyzer, cases, results)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
