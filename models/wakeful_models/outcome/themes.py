"""Clusters influential counselor messages across sessions, as the paper proposes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from wakeful_models.core.arrays import Floats
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.outcome.message import read_messages
from wakeful_models.outcome.model import OutcomeModel

_MAX_THEMES = 8
# A theme must span several sessions, so that it identifies no seeker or counselor.
_MIN_SESSIONS = 3
_EXAMPLE_COUNT = 3
_SILHOUETTE_SAMPLE_SIZE = 2_000


class Theme(BaseModel):
    improved: bool
    message_count: int
    session_count: int
    examples: list[str] = Field(description="The counselors' own words, most typical first.")


@dataclass(frozen=True, slots=True)
class _SelectedMessage:
    session: int
    text: str
    vector: Floats


def find_themes(
    model: OutcomeModel, sessions: Iterable[tuple[Sequence[EncodedTurn], bool | None]]
) -> list[Theme]:
    """Return themes of improved sessions, then of the others, largest first.

    `sessions` is streamed, and pairs each session with its label or None. As in the paper,
    misclassified sessions are skipped.
    """
    selected: dict[bool, list[_SelectedMessage]] = {True: [], False: []}
    for session_index, (turns, label) in enumerate(sessions):
        for influence in model.find_influential_turns(turns):
            # Skip messages whose effect opposes the predicted outcome.
            if label in (None, influence.improved) and (influence.effect > 0) == influence.improved:
                vector = read_messages([turns[influence.turn_index]])[0].vector
                selected[influence.improved].append(
                    _SelectedMessage(session_index, influence.text, vector)
                )
    return [
        theme
        for improved, messages in selected.items()
        for theme in sorted(
            _cluster_messages(messages, improved), key=lambda theme: -theme.message_count
        )
        if theme.session_count >= _MIN_SESSIONS
    ]


def _cluster_messages(messages: list[_SelectedMessage], improved: bool) -> list[Theme]:
    if not messages:
        return []
    vectors = np.array([message.vector for message in messages])
    max_cluster_count = min(
        _MAX_THEMES, len(messages) // _MIN_SESSIONS, len(np.unique(vectors, axis=0))
    )
    clusters = max(
        (
            KMeans(k, n_init=3, random_state=0).fit_predict(vectors)
            for k in range(2, max_cluster_count + 1)
        ),
        key=lambda assignment: silhouette_score(
            vectors, assignment, sample_size=_SILHOUETTE_SAMPLE_SIZE, random_state=0
        ),
        default=np.zeros(len(messages)),
    )
    themes = []
    for cluster in np.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        typical = rows[np.argsort(-vectors[rows] @ vectors[rows].mean(axis=0))]
        themes.append(
            Theme(
                improved=improved,
                message_count=len(rows),
                session_count=len({messages[row].session for row in rows}),
                examples=list(dict.fromkeys(messages[row].text for row in typical))[
                    :_EXAMPLE_COUNT
                ],
            )
        )
    return themes
