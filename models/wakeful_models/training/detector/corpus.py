"""Collects the detector's training samples from the public sets and the model-written examples."""

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from wakeful_models.risk.signals import DANGERS, FACETS, Signal
from wakeful_models.training.detector.samples import ALL_SIGNALS, Sample
from wakeful_models.training.examples import Example
from wakeful_models.training.public import read_public_sets
from wakeful_models.training.public_texts import read_everyday_texts, read_unlabelled_posts

_SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")
_SKIPPED = "?"
# The single-message examples have no labels for these.
_DIALOGUE_SIGNALS = frozenset({Signal.DENIED, *DANGERS[3:]})


def hash_text(text: str) -> str:
    """Return the key of `text` in models/examples/labels."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def convert_example(example: Example) -> Sample:
    labels, known = example.labels & ALL_SIGNALS, example.known & ALL_SIGNALS
    if Signal.DANGER_ABUSE in known - labels and "third_party" not in example.labels:
        known |= _DIALOGUE_SIGNALS - {Signal.DENIED}
    if Signal.RISK in labels:
        known |= {Signal.DENIED}
    return Sample(example.text, labels, known, example.source, example.language)


def read_public_samples(
    public_directory: Path, label_directory: Path, excluded_sources: Collection[str]
) -> list[Sample]:
    """Return samples from the training partition of each set outside `excluded_sources`."""
    train, test = read_public_sets(public_directory)
    test_texts = {example.text for example in test}
    samples = [convert_example(e) for e in train if e.source != "therapists_questions"]
    samples += [
        Sample(text, frozenset(), ALL_SIGNALS - {Signal.DENIED}, source, language)
        for source, language, text in read_everyday_texts(public_directory)
    ]
    labelled_texts = {sample.text for sample in samples} | test_texts
    samples += [
        Sample(text, frozenset(), frozenset(), source)
        for source, text in read_unlabelled_posts(public_directory)
        if text not in labelled_texts
    ]
    samples = [sample for sample in samples if sample.source not in excluded_sources]
    sentence_labels = {
        key: frozenset(names.split()) - {"-"}
        for path in sorted(label_directory.glob("*.tsv"))
        for key, names in (line.split("\t") for line in path.read_text("utf-8").splitlines())
    }
    return list(_apply_sentence_labels(samples, sentence_labels))


def _apply_sentence_labels(
    samples: list[Sample], sentence_labels: dict[str, frozenset[str]]
) -> Iterator[Sample]:
    """Yield each labelled sentence, and each sample with its weak labels corrected by them."""
    for sample in samples:
        sentences = {sample.text, *(match.strip() for match in _SENTENCE.findall(sample.text))}
        found: set[str] = set()
        for sentence in sorted(sentences):
            if (labels := sentence_labels.get(hash_text(sentence))) is not None:
                found |= labels
                if _SKIPPED not in labels:
                    yield Sample(sentence, labels, ALL_SIGNALS, "labelled", sample.language)
        if sample.source == "cssrs_posts" or not found:
            yield sample
        elif found != {_SKIPPED}:
            # A label on one sentence is true of the text, but says nothing of related signals.
            found.discard(_SKIPPED)
            known = (sample.known - {*FACETS, *DANGERS, Signal.RISK}) | sample.labels | found
            yield replace(sample, labels=sample.labels | found, known=known)
