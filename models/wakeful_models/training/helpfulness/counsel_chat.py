"""Counsel Chat's questions, answers and votes, split by question."""

import csv
import gzip
import zlib
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation, MarkedTurn, Role
from wakeful_models.helpfulness.speech import split_spaced_words
from wakeful_models.text.folding import fold
from wakeful_models.transcripts.labels import Labelled

_TEST_PERCENT = 20


def read_counsel_chat(public_directory: Path) -> tuple[Labelled[float], Labelled[float]]:
    """Return the training and test splits. The view counts are not read."""
    path = public_directory / "counsel_chat/answers.csv.gz"
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
    except OSError as error:
        raise WakefulError(f"{path}: {error.strerror or error}. See docs/training.md.") from None
    train, test = Labelled[float]([], []), Labelled[float]([], [])
    for row_index, row in enumerate(rows):
        title, body = row["questionTitle"].strip(), row["questionText"].strip()
        # Not the question's id: the site posts some questions twice, under two ids.
        question = " ".join(split_spaced_words(fold(body or title)))
        split = test if zlib.crc32(question.encode()) % 100 < _TEST_PERCENT else train
        turns = [
            MarkedTurn(role=Role.SEEKER, text=f"{title}\n{body}".strip()),
            MarkedTurn(role=Role.COUNSELOR, text=row["answerText"]),
        ]
        split.conversations.append(Conversation(id=str(row_index), turns=turns))
        split.labels.append(float(row["upvotes"]))
    return train, test
