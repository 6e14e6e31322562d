"""Distinguishes a wrong sender clock from a delayed message.

A turn's lag is `received_at - at`: its sender's clock offset plus its own delay. As in NTP's clock
filter, a sender's minimum lag estimates the offset.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Protocol

from wakeful_models.core.records import Role

LAG_TOLERANCE_SECONDS = 1.5
"""Covers timestamps that are rounded to whole seconds, plus network jitter."""
_MIN_OBSERVATION_SECONDS = 5
_TIME_ZONE_STEP_SECONDS, _MAX_TIME_ZONE_SECONDS = 1_800, 14 * 3_600
# In a tie, the seeker's turn is read as the answer.
_SEEKER_BIAS_SECONDS = 0.001


class StoredTurn(Protocol):
    @property
    def id(self) -> int:
        """Increases in order of arrival."""

    @property
    def role(self) -> str: ...

    @property
    def at(self) -> float: ...

    @property
    def received_at(self) -> float: ...


def get_timestamp_key(turn: StoredTurn) -> tuple[float, int]:
    return turn.at, turn.id


def get_lag(turn: StoredTurn) -> float:
    return turn.received_at - turn.at


def is_clock_offset(lag: float, earlier_lags: Collection[float]) -> bool:
    """Return True if `lag` is substantial and equals all of the sender's `earlier_lags`."""
    return (
        bool(earlier_lags) and lag > _MIN_OBSERVATION_SECONDS and _is_constant([lag, *earlier_lags])
    )


def sort_turns[T: StoredTurn](turns: Iterable[T]) -> list[T]:
    """Sort by arrival if the lags of seeker and counselor are constant, else by corrected time."""
    by_arrival = sorted(turns, key=lambda turn: turn.id)
    senders = [[t for t in by_arrival if t.role == role] for role in (Role.SEEKER, Role.COUNSELOR)]
    if all(_is_observed(sender) and _is_constant([*map(get_lag, sender)]) for sender in senders):
        return by_arrival
    times = correct_timestamps(by_arrival)
    return sorted(by_arrival, key=lambda turn: times[turn.id])


def correct_timestamps(turns: Collection[StoredTurn]) -> dict[int, float]:
    """Map each turn's ID to its time on one clock: `at`, unless the senders' clocks differ."""
    by_arrival = sorted(turns, key=lambda turn: turn.id)
    senders = [[t for t in by_arrival if (t.role == Role.SEEKER) == side] for side in (False, True)]
    if all(senders):
        offsets = [min(map(get_lag, sender)) for sender in senders]
        is_supported = all(map(_has_known_offset, senders)) or _has_no_usable_order(senders)
        if is_supported and not _is_constant(offsets):
            offsets[True] += _SEEKER_BIAS_SECONDS
            return {turn.id: turn.at + offsets[turn.role == Role.SEEKER] for turn in turns}
    return {turn.id: turn.at for turn in turns}


def _has_known_offset(sender: Sequence[StoredTurn]) -> bool:
    """Return True if the minimum lag recurs, or is a time zone. Else it may be a delay."""
    min_lag = min(map(get_lag, sender))
    zone_seconds = round(min_lag / _TIME_ZONE_STEP_SECONDS) * _TIME_ZONE_STEP_SECONDS
    if abs(zone_seconds) <= _MAX_TIME_ZONE_SECONDS and _is_constant([min_lag, zone_seconds]):
        return True
    return _is_observed([turn for turn in sender if _is_constant([min_lag, get_lag(turn)])])


def _has_no_usable_order(senders: Sequence[Sequence[StoredTurn]]) -> bool:
    """Return True if arrival is shuffled, and the senders' ranges of `at` are far apart."""
    starts, ends = ([pick(turn.at for turn in sender) for sender in senders] for pick in (min, max))
    is_shuffled = any(a.at > b.at for sender in senders for a, b in pairwise(sender))
    return is_shuffled and max(starts) - min(ends) > sum(ends) - sum(starts)


def _is_observed(turns: Sequence[StoredTurn]) -> bool:
    return bool(turns) and turns[-1].received_at - turns[0].received_at >= _MIN_OBSERVATION_SECONDS


def _is_constant(lags: Collection[float]) -> bool:
    return max(lags) - min(lags) <= LAG_TOLERANCE_SECONDS
