"""Builds the starter's three predictors, on a bundle whose encoder and heads are ready."""

import shutil
from pathlib import Path

from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.training.early_warning import starter as early_warning
from wakeful_models.training.helpfulness import starter as helpfulness
from wakeful_models.training.outcome import starter as outcome

_STARTERS = {"outcome": outcome, "early_warning": early_warning, "helpfulness": helpfulness}


def rebuild_predictors(examples_directory: Path, public_directory: Path, directory: Path) -> None:
    for component in _STARTERS:
        # A component trained on the previous encoder would make `Bundle.load` fail.
        shutil.rmtree(directory / component, ignore_errors=True)
    turn_pipeline = TurnPipeline(Bundle.load(directory))
    for component, starter in _STARTERS.items():
        starter.rebuild_starter(
            examples_directory, public_directory, turn_pipeline, directory / component
        )
