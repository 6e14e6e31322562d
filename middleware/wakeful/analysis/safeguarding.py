"""Lets a safeguarding concern alert again after a counselor's override."""

from collections.abc import Iterator
from contextlib import contextmanager

from wakeful_models.risk.session import SessionRisk


@contextmanager
def rearm_safeguarding(risk: SessionRisk, overridden_turn_count: int) -> Iterator[None]:
    """Within the block, new evidence replaces that of the first `overridden_turn_count` turns.

    `risk` keeps only the first evidence of each signal, which would hide a later disclosure.
    """
    overridden = [item for item in risk.safeguarding if item.turn < overridden_turn_count]
    risk.safeguarding = [item for item in risk.safeguarding if item not in overridden]
    yield
    signals = {item.signal for item in risk.safeguarding}
    risk.safeguarding[:0] = [item for item in overridden if item.signal not in signals]
