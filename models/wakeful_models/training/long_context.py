"""The issue-tagging paper's full recipe: masked-language adaptation, then an ensemble of three.

The paper adapts each member apart. Ours share one adapted encoder, which saves two thirds of that.
"""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from wakeful_models.core.arrays import Floats, Indices
from wakeful_models.core.errors import WakefulError
from wakeful_models.tags.long_context import LongContextMetadata, LongContextTags
from wakeful_models.training.adaptation import HeldOutScores
from wakeful_models.training.heads import MEMBERS, assign_stratified_folds, compute_oversampling
from wakeful_models.training.tags import select_threshold

_ADAPTING_TOKENS = 1_500
_TUNING_TOKENS = 2_048
_MASKED_SHARE = 0.15
_ADAPTING_BATCH = 64
_TUNING_BATCH = 16
_DEVICE_BATCH = 2
_EPOCHS = 3

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Recipe:
    encoder: str
    learning_rate: float

    def load_tokenizer(self) -> Any:
        transformers.logging.set_verbosity_error()
        try:
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.encoder)
        except OSError, ValueError:
            tokenizer = None
        if tokenizer is None or tokenizer.mask_token is None:
            raise WakefulError(
                f"--long-context: {self.encoder} could not be loaded as a masked-language encoder. "
                "Name a Hugging Face model, such as allenai/longformer-base-4096, or its directory."
            )
        return tokenizer


def train_long_context(
    recipe: Recipe, documents: Sequence[str], tags: Sequence[str], targets: Floats, directory: Path
) -> tuple[dict[str, float], HeldOutScores]:
    """Train on a stratified 60/20/20 split. Return the thresholds and the test split's scores."""
    tokenizer, folds = recipe.load_tokenizer(), assign_stratified_folds(targets, 5)
    train, valid, test = (np.flatnonzero(split) for split in (folds < 3, folds == 3, folds == 4))
    config = transformers.AutoConfig.from_pretrained(recipe.encoder)
    # RoBERTa's family spends two positions on padding.
    positions = getattr(config, "max_position_embeddings", math.inf) - 2
    max_tokens = int(min(_TUNING_TOKENS, tokenizer.model_max_length, positions))

    def tokenize_rows(indices: Indices, length: int) -> Rows:
        texts = (documents[index] for index in indices.tolist())
        return [dict(tokenizer(text, truncation=True, max_length=length)) for text in texts]

    def build_labelled_rows(indices: Indices) -> Rows:
        pairs = zip(tokenize_rows(indices, max_tokens), targets[indices].tolist(), strict=True)
        return [{**inputs, "labels": labels} for inputs, labels in pairs]

    members = [f"member-{member_index}" for member_index in range(MEMBERS)]
    repeats = (
        np.round((targets * compute_oversampling(targets[train])).max(axis=1)).clip(1).astype(int)
    )
    with tempfile.TemporaryDirectory(dir=directory.parent) as temporary_directory:
        adapted = Path(temporary_directory) / "adapted"
        _adapt_masked_language(
            recipe, tokenizer, tokenize_rows(train, min(max_tokens, _ADAPTING_TOKENS)), adapted
        )
        for member_index, name in enumerate(members):
            rows = build_labelled_rows(np.repeat(train, repeats[train]) if member_index else train)
            model = _fine_tune(
                recipe, tokenizer, adapted, rows, build_labelled_rows(valid), member_index
            )
            model.save_pretrained(directory / name)
    tokenizer.save_pretrained(directory)
    metadata = LongContextMetadata(
        name=recipe.encoder, members=members, max_tokens=max_tokens, thresholds={}
    )
    metadata.write(directory)

    # Scored as serving will score, from the saved files.
    ensemble = LongContextTags(directory)
    compute_validation_scores, test_scores = (
        np.array([ensemble.predict_probabilities(documents[int(i)]) for i in split])
        for split in (valid, test)
    )
    metadata.thresholds = {
        tag: select_threshold(
            compute_validation_scores[:, column], targets[valid, column], np.ones(len(valid))
        )
        for column, tag in enumerate(tags)
    }
    metadata.write(directory)
    return metadata.thresholds, HeldOutScores(targets[test], test_scores)


def _adapt_masked_language(recipe: Recipe, tokenizer: Any, rows: Rows, directory: Path) -> None:
    transformers.set_seed(0)
    model = transformers.AutoModelForMaskedLM.from_pretrained(recipe.encoder)
    masker = transformers.DataCollatorForLanguageModeling(tokenizer, mlm_probability=_MASKED_SHARE)
    # The paper warms up for 500 steps, which a helpline's few chats would never finish.
    warm_up = min(500, len(rows) // _ADAPTING_BATCH // 5)
    arguments = _build_arguments(
        recipe,
        directory,
        _ADAPTING_BATCH,
        num_train_epochs=1,
        warmup_steps=warm_up,
        save_strategy="no",
    )
    transformers.Trainer(model, arguments, masker, rows).train()
    model.save_pretrained(directory)


def _fine_tune(
    recipe: Recipe, tokenizer: Any, adapted: Path, rows: Rows, valid: Rows, seed: int
) -> Any:
    """Return the model from the epoch with the lowest validation loss."""
    transformers.set_seed(seed)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        adapted, num_labels=len(rows[0]["labels"]), problem_type="multi_label_classification"
    )
    arguments = _build_arguments(
        recipe,
        adapted.with_name(f"checkpoints-{seed}"),
        _TUNING_BATCH,
        num_train_epochs=_EPOCHS,
        warmup_steps=_EPOCHS * len(rows) // _TUNING_BATCH // 5,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=1,
        save_only_model=True,
        load_best_model_at_end=True,
        seed=seed,
    )
    collator = transformers.DataCollatorWithPadding(tokenizer)
    transformers.Trainer(model, arguments, collator, rows, valid).train()
    return model


def _build_arguments(recipe: Recipe, directory: Path, batch_size: int, **overrides: Any) -> Any:
    """The trainer uses a GPU if there is one, with AdamW and a linear schedule."""
    return transformers.TrainingArguments(
        output_dir=str(directory),
        learning_rate=recipe.learning_rate,
        per_device_train_batch_size=_DEVICE_BATCH,
        per_device_eval_batch_size=_DEVICE_BATCH,
        gradient_accumulation_steps=batch_size // _DEVICE_BATCH,
        dataloader_pin_memory=torch.cuda.is_available(),
        disable_tqdm=False,
        logging_strategy="no",
        report_to="none",
        **overrides,
    )
