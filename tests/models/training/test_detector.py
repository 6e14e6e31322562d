import pytest

from support.processes import ROOT
from wakeful_models.encoder.spec import DEFAULT_ENCODER
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.risk.detector import Detector
from wakeful_models.risk.signals import Signal
from wakeful_models.training.detector import augmentation, bags, finetune
from wakeful_models.training.detector.augmentation import Augmenter
from wakeful_models.training.detector.corpus import convert_example
from wakeful_models.training.detector.rebuild import train_detector
from wakeful_models.training.detector.samples import ALL_SIGNALS, Sample, iter_dialogue_samples
from wakeful_models.training.dialogues import read_dialogues
from wakeful_models.training.examples import read_written_examples

EXAMPLES = ROOT / "models/examples"


@pytest.fixture(scope="module")
def samples():
    return list(iter_dialogue_samples(read_dialogues(EXAMPLES / "dialogues")))[::10]


@pytest.fixture(scope="module")
def augmenter(samples):
    written = read_written_examples(EXAMPLES / "train")
    return Augmenter([*samples, *map(convert_example, written)], written)


def test_augmentation_keeps_labels_known_and_every_text_readable(samples, augmenter):
    drawn = list(augmenter.draw_epoch(samples, 0))
    assert all(sample.text.strip() for sample in drawn)
    assert all(sample.labels <= sample.known for sample in drawn if sample.known)
    assert set().union(*(sample.labels for sample in drawn)) == ALL_SIGNALS


def test_interrupted_training_resumes_and_its_result_is_served(
    analyzer, augmenter, tmp_path, monkeypatch
):
    samples = [
        Sample("the grey door", frozenset({Signal.RISK}), ALL_SIGNALS, "cssrs_posts"),
        Sample("the red window", frozenset(), ALL_SIGNALS, "cssrs_posts"),
    ] * 12
    compute_loss, batches = finetune._compute_loss, []

    def interrupt_third_step(stage, batch):
        batches.append(batch)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return compute_loss(stage, batch)

    def train():
        # MiniLM stands in for the base encoder, which would take four times as long.
        train_detector(analyzer.bundle, samples, augmenter, tmp_path, 1, DEFAULT_ENCODER)

    monkeypatch.setattr(finetune, "_compute_loss", interrupt_third_step)
    monkeypatch.setattr(bags, "_BATCH_TOKENS", 32)
    for name in ("QUESTION_ANSWER", "AFTER_DISCLOSURE", "UNRELATED_REPLY"):
        monkeypatch.setattr(augmentation, f"_{name}_COUNT", 0)
    with pytest.raises(KeyboardInterrupt):
        train()
    train()
    # Only the first step was checkpointed, so the second run covers the rest of both stages.
    assert sum(map(len, [batches[0], *batches[3:]])) == 2 * len(samples)
    assert [path.name for path in tmp_path.iterdir()] == ["detector"]

    monkeypatch.setenv("WAKEFUL_CACHE_DIR", str(tmp_path / "cache"))
    detector = Detector(Bundle.load(tmp_path).detector, analyzer.turn_pipeline.encoder)
    positive, negative = (detector.find_signals([], s.text)[Signal.RISK].score for s in samples[:2])
    assert positive > 3 * negative
