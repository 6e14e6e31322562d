"""A session's length and timing, as running totals."""

import math

import numpy as np
from pydantic import BaseModel, Field

from wakeful_models.core.arrays import Floats
from wakeful_models.outcome.message import Message

_RECENT_DECAY = 0.7


class SpeakerTotals(BaseModel):
    """Running totals of one speaker's turns."""

    turn_count: int = 0
    size_bytes: int = 0
    """UTF-8 bytes, which make Chinese and alphabetic lengths comparable."""
    recent_log_size: float = 0
    question_count: int = 0
    timed_reply_count: int = 0
    log_wait_total: float = 0
    longest_wait_seconds: float = 0

    def compute_length_features(self) -> list[float]:
        turns = max(self.turn_count, 1)
        return [
            math.log(turns),
            math.log1p(self.size_bytes),
            math.log1p(self.size_bytes / turns),
            self.recent_log_size,
            self.question_count / turns,
        ]

    def compute_wait_features(self) -> list[float]:
        if not self.timed_reply_count:
            return [math.nan] * 2
        return [self.log_wait_total / self.timed_reply_count, math.log1p(self.longest_wait_seconds)]


class Flow(BaseModel):
    sides: tuple[SpeakerTotals, SpeakerTotals] = Field(
        default_factory=lambda: (SpeakerTotals(), SpeakerTotals())
    )
    last_speaker: int | None = None
    reply_count: int = 0
    last_at: float | None = None
    duration_seconds: float = 0

    def add(self, message: Message) -> None:
        totals, size = self.sides[message.speaker], len(message.text.strip().encode())
        decay = _RECENT_DECAY if totals.turn_count else 0
        totals.recent_log_size = decay * totals.recent_log_size + (1 - decay) * math.log1p(size)
        totals.turn_count += 1
        totals.size_bytes += size
        totals.question_count += "?" in message.text or "？" in message.text
        is_reply = self.last_speaker not in (None, message.speaker)
        self.reply_count += is_reply
        if message.at is not None and self.last_at is not None:
            wait = max(message.at - self.last_at, 0)
            self.duration_seconds += wait
            if is_reply:
                totals.timed_reply_count += 1
                totals.log_wait_total += math.log1p(wait)
                totals.longest_wait_seconds = max(totals.longest_wait_seconds, wait)
        self.last_speaker, self.last_at = message.speaker, message.at

    @property
    def is_dialogue(self) -> bool:
        return self.reply_count > 0

    def compute_features(self) -> Floats:
        """Return length features, then timing features (NaN if the turns have no timestamps)."""
        seeker, counselor = self.sides
        lengths = [
            *seeker.compute_length_features(),
            *counselor.compute_length_features(),
            math.log1p(self.reply_count),
        ]
        timings = [
            *seeker.compute_wait_features(),
            *counselor.compute_wait_features(),
            math.log1p(self.duration_seconds),
        ]
        # Identical timestamps on every turn are treated as missing.
        return np.array(lengths + (timings if self.duration_seconds else [math.nan] * len(timings)))


FLOW_FEATURE_COUNT = len(Flow().compute_features())
