"""Rebuilds the detector, starting from a bundle's shared encoder and linear risk head."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save

from wakeful_models.encoder.runtime import load_windower
from wakeful_models.heads.linear import WEIGHTS_FILE
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.risk.detector import DetectorMetadata
from wakeful_models.risk.inputs import InputBuilder
from wakeful_models.risk.signals import DETECTOR_SIGNALS
from wakeful_models.training.adapter import save_adapter
from wakeful_models.training.detector.augmentation import Augmenter
from wakeful_models.training.detector.bags import Bag, iter_bags
from wakeful_models.training.detector.corpus import convert_example, read_public_samples
from wakeful_models.training.detector.finetune import finetune
from wakeful_models.training.detector.mining import select_sample_indices
from wakeful_models.training.detector.samples import Sample, iter_dialogue_samples
from wakeful_models.training.detector.stage import BASE_ENCODER, Stage
from wakeful_models.training.dialogues import read_dialogues
from wakeful_models.training.examples import Example

_CONTEXT_TOKENS = 36
_CENTER_WINDOW_COUNT = 200


def read_training_samples(
    examples_directory: Path,
    written: Sequence[Example],
    public_directory: Path,
    held_out_sources: Sequence[str],
) -> list[Sample]:
    dialogues = read_dialogues(examples_directory / "dialogues")
    return [
        *read_public_samples(public_directory, examples_directory / "labels", held_out_sources),
        *iter_dialogue_samples(dialogue for dialogue in dialogues if not dialogue.is_held_out),
        *map(convert_example, written),
    ]


def train_detector(
    bundle: Bundle,
    samples: Sequence[Sample],
    augmenter: Augmenter,
    bundle_directory: Path,
    round_count: int,
    base_encoder: str = BASE_ENCODER,
) -> None:
    """Write `bundle_directory`/detector. An interrupted run with equal arguments resumes.

    Each round of the small stage, and then the base stage's one pass, trains on samples that are
    mined with the small stage as it is by then.
    """
    windower = load_windower(bundle.encoder)
    builder, small = InputBuilder(windower, _CONTEXT_TOKENS), Stage.create_small(bundle)
    keys = [bundle.encoder.fingerprint, base_encoder, *(sample.text for sample in samples)]
    digest = hashlib.sha256(json.dumps(keys).encode()).hexdigest()[:16]
    work_directory = bundle_directory / f"detector-{digest}.partial"
    work_directory.mkdir(parents=True, exist_ok=True)

    def draw_bags(round_index: int) -> list[Bag]:
        path = work_directory / f"samples-{round_index}.json"
        if not path.exists():
            indices = select_sample_indices(samples, small, builder, round_index)
            path.with_suffix(".partial").write_text(json.dumps(indices), "utf-8")
            path.with_suffix(".partial").replace(path)
        selected = [samples[index] for index in json.loads(path.read_bytes())]
        return list(iter_bags(builder, augmenter.draw_epoch(selected, round_index)))

    for round_index in range(round_count):
        finetune(small, draw_bags(round_index), work_directory / f"small-{round_index}.pt")
    bags = draw_bags(round_count)
    step = max(len(bags) // _CENTER_WINDOW_COUNT, 1)
    base = Stage.create_base(base_encoder, [bag.windows[0] for bag in bags[::step]])
    finetune(base, bags, work_directory / f"base-{round_count}.pt")

    directory = bundle_directory / "detector"
    tensors: dict[str, torch.Tensor] = {}
    for name, stage in {"small": small, "base": base}.items():
        save_adapter(
            stage.network, windower, stage.model_name, directory / name, pools_last_segment=True
        )
        tensors |= {f"{name}.{key}": value for key, value in stage.get_head_tensors().items()}
    (directory / WEIGHTS_FILE).write_bytes(save(tensors))
    DetectorMetadata(signals=DETECTOR_SIGNALS, context_tokens=_CONTEXT_TOKENS).write(directory)
    shutil.rmtree(work_directory)
