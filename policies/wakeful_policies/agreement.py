"""How suggested tags agree with blind reviewers, by the issue-tagging paper's five criteria."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class ReviewerTags:
    tags: frozenset[str]
    primary: frozenset[str]


@dataclass(frozen=True)
class ReviewedSession:
    suggested: frozenset[str]
    reviews: Sequence[ReviewerTags]


@dataclass(frozen=True)
class Agreement:
    criterion: str
    session_count: int
    met: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class _Criterion:
    name: str
    primary_only: bool
    has_quorum: Callable[[int, int], bool]
    """Takes a tag's vote count and the reviewer count."""
    requires_all: bool = False

    def find_consensus(self, reviews: Sequence[ReviewerTags]) -> set[str]:
        votes = Counter(t for r in reviews for t in (r.primary if self.primary_only else r.tags))
        return {tag for tag, count in votes.items() if self.has_quorum(count, len(reviews))}


_CRITERIA = (
    _Criterion(
        "Primary tags, every reviewer", True, lambda votes, n: votes == n, requires_all=True
    ),
    _Criterion("Primary tags, majority", True, lambda votes, n: 2 * votes > n),
    _Criterion("All tags, majority", False, lambda votes, n: 2 * votes > n),
    _Criterion("Primary tags, at least one vote", True, lambda votes, _: votes > 0),
    _Criterion("All tags, at least one vote", False, lambda votes, _: votes > 0),
)


def measure_agreement(sessions: Iterable[ReviewedSession]) -> list[Agreement]:
    """Return each criterion's mean scores over the sessions that have a consensus under it."""
    scores: dict[str, list[tuple[float, ...]]] = {criterion.name: [] for criterion in _CRITERIA}
    for session in sessions:
        for criterion in _CRITERIA:
            if agreed := criterion.find_consensus(session.reviews):
                shared_count, suggested_count = (
                    len(agreed & session.suggested),
                    len(session.suggested),
                )
                met = shared_count == len(agreed) if criterion.requires_all else shared_count > 0
                f1 = 2 * shared_count / (suggested_count + len(agreed))
                scores[criterion.name].append(
                    (met, shared_count / max(suggested_count, 1), shared_count / len(agreed), f1)
                )
    return [
        Agreement(name, len(rows), *map(fmean, zip(*rows or [(0, 0, 0, 0)], strict=True)))
        for name, rows in scores.items()
    ]
