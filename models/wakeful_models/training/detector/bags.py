"""Tokenizes samples, and groups them into batches."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wakeful_models.core.records import Role
from wakeful_models.encoder.runtime import TokenIds
from wakeful_models.risk.inputs import InputBuilder
from wakeful_models.training.detector.augmentation import MESSAGE_SEPARATOR
from wakeful_models.training.detector.samples import Sample

_BATCH_TOKENS = 800


@dataclass(frozen=True)
class Bag:
    sample: Sample
    windows: list[TokenIds]


def iter_bags(builder: InputBuilder, samples: Iterable[Sample]) -> Iterator[Bag]:
    """Yield a bag for each sample that has tokens and at least one known label."""
    for sample in samples:
        windows, context = [], sample.context
        for message in sample.text.split(MESSAGE_SEPARATOR):
            inputs = builder.build_inputs(context, message, sample.has_disclosed)
            windows += [window.token_ids for window in inputs]
            context += ((Role.SEEKER, message),)
        if windows and sample.known:
            yield Bag(sample, windows)


def build_batches(bags: Sequence[Bag]) -> list[list[Bag]]:
    """Group bags of similar length, which minimises padding, and shuffle the groups."""
    rng = random.Random(0)
    batches: dict[int, list[Bag]] = {}
    token_count = 0
    for bag in sorted(bags, key=lambda bag: max(map(len, bag.windows)) * rng.uniform(0.96, 1.04)):
        token_count += max(map(len, bag.windows)) * len(bag.windows)
        batches.setdefault(token_count // _BATCH_TOKENS, []).append(bag)
    return rng.sample(list(batches.values()), len(batches))
