"""Classifies goodbyes, thanks and closings that no phrase pack matches."""

from collections.abc import Collection

from wakeful_models.core.arrays import sigmoid
from wakeful_models.encoder.runtime import Encoded
from wakeful_models.heads.component import HeadComponent, HeadMetadata
from wakeful_models.heads.linear import Features
from wakeful_models.text.packs import Group
from wakeful_models.text.phrases import Hit

SEEKER_ENDINGS = (Group.GOODBYE, Group.THANKS, Group.LEAVING)
COUNSELOR_ENDINGS = (Group.CLOSING, Group.INACTIVITY_NOTICE)

_THRESHOLD = 0.8


class EndingMetadata(HeadMetadata):
    groups: tuple[Group, ...] = (*SEEKER_ENDINGS, *COUNSELOR_ENDINGS)

    @property
    def column_count(self) -> int:
        return len(self.groups)


class EndingModel(HeadComponent[EndingMetadata]):
    metadata_type = EndingMetadata

    def find_hits(self, text: str, encoded: Encoded, groups: Collection[Group]) -> list[Hit]:
        if not encoded.spans:
            return []
        # An ending is at the end of a message, so only the last window is scored.
        start, end = encoded.spans[-1]
        probabilities = sigmoid(self.head.compute_logits(Features.from_encoded(text, encoded))[-1])
        scores = {
            g: x for g, x in zip(self.metadata.groups, probabilities, strict=True) if g in groups
        }
        # The sum is tested because the probability may be split between similar groups.
        if sum(scores.values()) < _THRESHOLD:
            return []
        return [Hit(max(scores, key=scores.__getitem__), None, text[start:end], start, end)]
