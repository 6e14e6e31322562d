"""Measures outcome prediction against its two targets, and exits non-zero on a miss.

python benchmarks/outcome_accuracy.py PUBLIC_SETS [TRAINING_CHATS]

It encodes about 260,000 KokoroChat messages. The model that it trains is measured, not kept.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from wakeful_models.core.arrays import Floats, Mask, sigmoid
from wakeful_models.evaluation.metrics import compute_auroc, compute_calibration_error, measure_row
from wakeful_models.outcome.model import OutcomeModel
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.training.outcome.comparisons import COMPARISONS
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.labels import Outcomes
from wakeful_models.training.outcome.starter import (
    build_outcomes,
    read_esconv_holdout,
    read_sample,
    score_holdout,
)
from wakeful_models.training.public_chats import read_kokorochat

STARTER_TARGET, TRAINED_TARGET = 0.76, 0.82
TRAINING_CHATS, TEST_CHATS = 2_400, 500


def split_by_counselor(public_directory: Path, training_chats: int) -> tuple[Outcomes, Outcomes]:
    """A fifth of the counselors give the test chats."""
    chats, by_counselor = (
        read_kokorochat(public_directory / "kokorochat/dialogues.jsonl.gz"),
        defaultdict(list),
    )
    for line, chat in enumerate(chats):
        by_counselor[chat.labels["counselor"]].append(line)
    rng, counselors = random.Random(0), sorted(by_counselor)
    rng.shuffle(counselors)

    def draw(group: list[int], count: int) -> Outcomes:
        lines = rng.sample([line for counselor in group for line in by_counselor[counselor]], count)
        return build_outcomes("KokoroChat", [chats[line] for line in sorted(lines)])

    test = draw(counselors[: len(counselors) // 5], min(TEST_CHATS, training_chats))
    return draw(counselors[len(counselors) // 5 :], training_chats), test


def print_auroc(name: str, y_true: Mask, scores: Floats) -> float:
    def measure(rows):
        return {"auroc": compute_auroc(y_true[rows], scores[rows])}

    area = measure_row("all", name, np.arange(len(y_true)), measure).metrics["auroc"]
    print(f"{name:18} AUROC {area.value:.3f} ({area.low:.2f}-{area.high:.2f})", flush=True)
    return area.value


def measure(
    public_directory: Path, turn_pipeline: TurnPipeline, training_chats: int = TRAINING_CHATS
) -> list[str]:
    """The targets missed."""
    starter = turn_pipeline.bundle.get_predictor(OutcomeModel)
    y_true, logits, lengths = score_holdout(
        starter, read_esconv_holdout(public_directory), turn_pipeline
    )
    print(f"# ESConv: {y_true.sum()} improved, {(~y_true).sum()} not")
    areas = {"ESConv": (print_auroc("starter", y_true, logits), STARTER_TARGET)}
    print_auroc("length alone", y_true, lengths)

    train, test = split_by_counselor(public_directory, training_chats)
    sample, unseen = read_sample(train, turn_pipeline), read_sample(test, turn_pipeline)
    model = fit_outcome(sample, turn_pipeline.encoder.fingerprint).model
    y_true, logits, _ = score_holdout(model, test, turn_pipeline)
    print(f"# KokoroChat: {len(sample.sessions)} to train, {len(y_true)} by other counselors")
    areas["KokoroChat"] = (print_auroc("wakeful", y_true, logits), TRAINED_TARGET)
    print(f"{'':18} calibration error {compute_calibration_error(y_true, sigmoid(logits)):.3f}")
    print_auroc("starter", y_true, score_holdout(starter, test, turn_pipeline)[1])
    for name, comparison in COMPARISONS.items():
        print_auroc(name, y_true, comparison(sample, unseen.sessions))
    return [f"{name} is below {target}." for name, (area, target) in areas.items() if area < target]


if __name__ == "__main__":
    misses = measure(Path(sys.argv[1]), TurnPipeline(Bundle.load()), *map(int, sys.argv[2:]))
    sys.exit(" ".join(misses) or None)
