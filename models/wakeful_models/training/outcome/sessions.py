"""Labelled sessions, cut down to what training reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from wakeful_models.core.arrays import Floats, Indices, Mask
from wakeful_models.core.errors import WakefulError
from wakeful_models.heads.linear import compute_bucket_value
from wakeful_models.outcome.flow import Flow
from wakeful_models.outcome.message import SPEAKERS, Message
from wakeful_models.text.ngrams import BUCKETS
from wakeful_models.training.outcome.labels import MIN_PER_CLASS, Outcomes

FOLDS = 5
# Words and vectors are each averaged twice: evenly, and with the last ten messages counting most.
PLAIN_DECAYS = np.array([1.0, 0.9])


@dataclass(frozen=True, slots=True)
class Session:
    speakers: Indices
    vectors: Floats
    """Shape (messages, vector width), as float16."""
    averages: Floats
    """Each speaker's plain averages of the vectors, summed, one speaker after the other."""
    words: Any
    """The same for n-grams, as one sparse row."""
    flow: Floats
    text: str

    @classmethod
    def from_messages(cls, messages: Sequence[Message]) -> Self | None:
        """Return None unless both speakers wrote, as the model then gives no prediction."""
        flow = Flow()
        for message in messages:
            flow.add(message)
        if not flow.is_dialogue:
            return None
        speakers = np.array([message.speaker for message in messages])
        vectors = np.array([message.vector for message in messages])
        shares = np.zeros((len(SPEAKERS), len(messages)), np.float32)
        for speaker, row in enumerate(shares):
            is_speaker = speakers == speaker
            decay_weights = PLAIN_DECAYS[:, None] ** np.arange(is_speaker.sum())[::-1]
            row[is_speaker] = (decay_weights / decay_weights.sum(axis=1, keepdims=True)).sum(axis=0)
        values = shares.sum(axis=0) * [
            compute_bucket_value(message.buckets) for message in messages
        ]
        totals = np.bincount(
            np.concatenate([message.buckets + message.speaker * BUCKETS for message in messages]),
            np.repeat(values, [len(message.buckets) for message in messages]),
        )
        columns = np.flatnonzero(totals > 0).astype(np.int32)
        words = csr_array(
            (totals[columns].astype(np.float32), columns, np.array([0, len(columns)], np.int32)),
            shape=(1, len(SPEAKERS) * BUCKETS),
        )
        averages, text = (shares @ vectors).ravel(), "\n".join(m.text for m in messages)
        return cls(
            speakers, vectors.astype(np.float16), averages, words, flow.compute_features(), text
        )


@dataclass(frozen=True)
class Sample:
    sessions: Sequence[Session]
    improved: Mask
    counselors: Sequence[str] = ()
    """Empty unless every session names one."""

    @classmethod
    def from_outcomes(cls, data: Outcomes, sessions: Sequence[Session | None]) -> Self:
        kept = {row: session for row, session in enumerate(sessions) if session}
        improved = np.array([data.improved[row] for row in kept], bool)
        if min(improved.sum(), (~improved).sum()) < MIN_PER_CLASS:
            raise WakefulError(
                f"{data.name}: too few examples. Each class needs {MIN_PER_CLASS} conversations "
                "with text from both sides. Check that turns have the roles `seeker` and "
                "`counselor`, and that not all are marked as triage."
            )
        names = [(data.conversations[row].labels or {}).get("counselor") for row in kept]
        return cls(list(kept.values()), improved, [] if None in names else list(map(str, names)))

    def take(self, rows: Indices) -> Sample:
        counselors = [self.counselors[row] for row in rows] if self.counselors else []
        return Sample([self.sessions[row] for row in rows], self.improved[rows], counselors)

    @property
    def balance(self) -> Floats:
        """Weights that make the classes equal. The paper drops sessions to the same end."""
        share = float(self.improved.mean())
        return np.where(self.improved, 0.5 / share, 0.5 / (1 - share))

    def split_folds(self) -> list[tuple[Indices, Indices]]:
        """Return (train, test) indices, grouped by counselor if possible to prevent leakage."""
        y_true = self.improved
        if len(set(self.counselors)) >= 2 * FOLDS:
            splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
            folds = list(splitter.split(y_true, y_true, self.counselors))
            if all(len(test) and 0 < y_true[train].mean() < 1 for train, test in folds):
                return folds
        return list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(y_true, y_true))
