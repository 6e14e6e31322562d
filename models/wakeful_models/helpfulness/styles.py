"""The paper's five styles: its own groups of cues, and its way of finding such groups."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel
from scipy.cluster.hierarchy import fcluster, linkage

from wakeful_models.core.arrays import Floats


def _build_cue_names(**by_source: str) -> frozenset[str]:
    return frozenset(f"{s}.{label}" for s, labels in by_source.items() for label in labels.split())


STYLES = {
    "talkative": _build_cue_names(
        seeker="word_count you number",
        counselor="word_count sentence_count turn_count words_per_turn period parenthesis "
        "other_mark",
    ),
    "empathy": _build_cue_names(
        counselor="i humans psychology affect negative_emotion",
        synchrony="emotional_similarity symptoms_consistency style_matching",
    ),
    "thoughtful": _build_cue_names(
        counselor="words_per_sentence preposition conjunction achievement cause cognition insight "
        "inclusion",
    ),
    "concise_with_distance": _build_cue_names(
        counselor="quote we article colon long_words inhibition nonfluency time hear leisure "
        "postposition motion tense_marker",
    ),
    "friendly_and_confident": _build_cue_names(
        seeker="preposition multifunction assent adverb",
        counselor="multifunction you adverb verb pronoun tentative assent",
        synchrony="factors_consistency",
    ),
}

_MAX_CLUSTERED_CUES = 40
_MIN_CONVERSATIONS = 10


class Cluster(BaseModel):
    cues: list[str]
    resembles: str | None
    """The paper's style that has most of these cues, if any has one."""


def find_clusters(names: Sequence[str], effects: Floats) -> list[Cluster]:
    """Cluster the strongest cues into five groups by the correlation of their SHAP values."""
    if len(effects) < _MIN_CONVERSATIONS:
        return []
    ranked = np.argsort(-np.abs(effects).sum(axis=0), kind="stable")
    columns = [column for column in ranked if np.ptp(effects[:, column]) > 1e-9][
        :_MAX_CLUSTERED_CUES
    ]
    if len(columns) < len(STYLES):
        return []
    tree = linkage(effects[:, columns].T, "complete", "correlation")
    groups: dict[int, list[str]] = {}
    for column, cluster_id in zip(columns, fcluster(tree, len(STYLES), "maxclust"), strict=True):
        groups.setdefault(cluster_id, []).append(names[column])
    return [Cluster(cues=cues, resembles=_find_nearest_style(cues)) for cues in groups.values()]


def _find_nearest_style(cues: list[str]) -> str | None:
    nearest = max(STYLES, key=lambda style: len(STYLES[style].intersection(cues)))
    return nearest if STYLES[nearest].intersection(cues) else None
