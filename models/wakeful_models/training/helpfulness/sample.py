"""The labelled conversations that helpfulness is fitted and measured on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.errors import WakefulError
from wakeful_models.helpfulness.speech import Exchange
from wakeful_models.transcripts.labels import Labelled, read_labelled_records
from wakeful_models.transcripts.source import Source

FOLDS = 10
MIN_CONVERSATIONS = 20

_MIN_NON_MODAL_COUNT = 5
_MAX_LABEL = 1e9
_WINSORIZE_PERCENT = 5


def read_ratings(source: Source) -> Labelled[float]:
    ratings = Labelled[float]([], [])
    for line, conversation, value in read_labelled_records(
        source, "helpfulness", MIN_CONVERSATIONS
    ):
        try:
            label = float(str(value))
        except ValueError:
            label = np.nan
        if not abs(label) <= _MAX_LABEL:
            raise line.build_error(
                "labels.helpfulness must be a number under a billion, such as 3 or 4.5: "
                "a count of votes, or a rating."
            )
        ratings.conversations.append(conversation)
        ratings.labels.append(label)
    _require_variety(str(source), ratings.labels)
    return ratings


def _require_variety(source_name: str, labels: list[float]) -> None:
    [(mode, count)] = Counter(labels).most_common(1)
    if len(labels) - count < _MIN_NON_MODAL_COUNT:
        raise WakefulError(
            f"{source_name}: the labels are one-sided. {count} of {len(labels)} conversations have "
            f"helpfulness {mode:g}, and at least {_MIN_NON_MODAL_COUNT} need another value."
        )


class Rated(NamedTuple):
    exchange: Exchange
    language: str | None
    label: float


@dataclass(frozen=True)
class Sample:
    rated: list[Rated]
    excluded: Counter[str]
    """The count of unusable conversations, by reason."""

    @classmethod
    def from_rated(cls, source_name: str, candidates: Iterable[tuple[Rated, str | None]]) -> Sample:
        """`candidates` pairs each conversation with its exclusion reason, or None."""
        sample = cls([], Counter())
        for rated, reason in candidates:
            if reason:
                sample.excluded[reason] += 1
            else:
                sample.rated.append(rated)
        if len(sample.rated) < MIN_CONVERSATIONS:
            raise WakefulError(
                f"{source_name}: too few examples. {len(sample.rated)} conversations can be used, "
                f"and at least {MIN_CONVERSATIONS} are needed. {' '.join(sample.notes)}"
            )
        _require_variety(source_name, sample.labels.tolist())
        return sample

    @property
    def notes(self) -> list[str]:
        return [f"Left out, {count}: {reason}" for reason, count in self.excluded.most_common()]

    @cached_property
    def labels(self) -> Floats:
        return np.array([rated.label for rated in self.rated])

    @cached_property
    def targets(self) -> Floats:
        """The winsorised labels, so that outliers do not dominate training."""
        bounds = np.percentile(
            self.labels, [_WINSORIZE_PERCENT, 100 - _WINSORIZE_PERCENT], method="nearest"
        )
        return np.clip(self.labels, *bounds) if bounds[0] < bounds[1] else self.labels

    @cached_property
    def questions(self) -> Indices:
        """A group ID per conversation, shared by conversations with identical seeker text."""
        ids_by_words: dict[tuple[str, ...], int] = {}
        seeker_words = (tuple(rated.exchange.seeker.words) for rated in self.rated)
        return np.array(
            [ids_by_words.setdefault(words, len(ids_by_words)) for words in seeker_words]
        )

    @cached_property
    def weights(self) -> Floats:
        """Sample weights of 1 / sqrt(answers per question), normalised to mean 1."""
        weights = np.bincount(self.questions)[self.questions] ** -0.5
        return np.asarray(weights / weights.mean())

    @cached_property
    def units(self) -> Indices:
        """Cross-validation groups: `questions`, or single rows if there are fewer than `FOLDS`."""
        return self.questions if self.questions.max() + 1 >= FOLDS else np.arange(len(self.rated))

    @cached_property
    def folds(self) -> list[tuple[Indices, Indices]]:
        """The (train, test) row indices of each fold."""
        fold = np.random.default_rng(0).permutation(self.units.max() + 1)[self.units] % FOLDS
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(FOLDS)]
