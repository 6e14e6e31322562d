"""Loads a directory of models. Missing components come from the starter bundle."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.cache import get_or_create_export_directory
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.endings.model import EndingModel
from wakeful_models.heads.linear import WEIGHTS_FILE
from wakeful_models.heads.predictor import Predictor
from wakeful_models.pipeline.predictors import PREDICTOR_TYPES
from wakeful_models.risk.detector import DetectorModel
from wakeful_models.risk.signals import RiskModel
from wakeful_models.tags.model import TagModel

STARTER_DIRECTORY = Path(__file__).parents[1] / "starter"
COMPONENT_NAMES = ("encoder", "detector", "risk", "tags", "endings", *PREDICTOR_TYPES)
LONG_CONTEXT_DIRECTORY = "long-context"
"""A subdirectory of `tags`, so that the two are always replaced together."""


@dataclass(frozen=True)
class Bundle:
    directories: dict[str, Path]
    encoder: EncoderSpec
    detector: DetectorModel
    risk: RiskModel
    tags: TagModel
    endings: EndingModel
    predictors: dict[str, Predictor[Any, BaseModel]]
    version: str

    @classmethod
    def load(cls, directory: Path | None = None) -> Self:
        provided = {
            name: directory / name
            for name in COMPONENT_NAMES
            if directory and (directory / name).is_dir()
        }
        if directory and not provided:
            raise WakefulError(
                f"{directory} is not a model bundle: it has no subdirectory named "
                f"{' or '.join(COMPONENT_NAMES)}. Pass the --out directory of `wakeful train`."
            )
        directories = {name: STARTER_DIRECTORY / name for name in COMPONENT_NAMES} | provided
        encoder = EncoderSpec(directories["encoder"])

        def require_encoder(name: str, trained_on: str) -> None:
            if trained_on != encoder.fingerprint:
                raise WakefulError(
                    f"{directories[name]} was trained on encoder {trained_on}, but "
                    f"{encoder.directory} is {encoder.fingerprint}. "
                    f"Copy the whole bundle, or train {name} again."
                )

        risk, tags = RiskModel.load(directories["risk"]), TagModel.load(directories["tags"])
        endings = EndingModel.load(directories["endings"])
        require_encoder("risk", risk.metadata.encoder)
        require_encoder("tags", tags.metadata.encoder)
        require_encoder("endings", endings.metadata.encoder)
        predictors = {}
        for name, predictor_type in PREDICTOR_TYPES.items():
            model = predictor_type.load(directories[name]) if directories[name].is_dir() else None
            # A starter predictor is omitted from a bundle that has a different encoder.
            if model and (name in provided or model.metadata.encoder == encoder.fingerprint):
                require_encoder(name, model.metadata.encoder)
                predictors[name] = model
            else:
                del directories[name]
        detector = DetectorModel.load(directories["detector"])
        version = _compute_version(directories)
        return cls(directories, encoder, detector, risk, tags, endings, predictors, version)

    @property
    def has_standalone_risk_head(self) -> bool:
        """True if a helpline trained the risk head in a release that had no detector."""
        weights, starter_weights = (
            (directory / WEIGHTS_FILE).read_bytes()
            for directory in (self.directories["risk"], STARTER_DIRECTORY / "risk")
        )
        return self.risk.metadata.role == "standalone" and weights != starter_weights

    @property
    def is_prepared_without_detector(self) -> bool:
        """True for an offline copy from a release that had no detector."""
        is_prepared = get_or_create_export_directory(self.encoder).parent == self.encoder.directory
        return is_prepared and self.directories["detector"] == STARTER_DIRECTORY / "detector"

    def get_predictor[P](self, predictor_type: type[P]) -> P | None:
        return next((p for p in self.predictors.values() if isinstance(p, predictor_type)), None)

    def is_starter(self, name: str) -> bool:
        return _compute_version({name: self.directories[name]}) == _compute_version(
            {name: STARTER_DIRECTORY / name}
        )

    def copy_missing_components(self, directory: Path) -> None:
        """Copy each component that `directory` lacks, making it independent of the starter."""
        for name, source in self.directories.items():
            if not (directory / name).exists():
                shutil.copytree(source, directory / name, copy_function=shutil.copyfile)

    def write_offline_copy(self, directory: Path) -> None:
        """Write a complete copy, including the encoder export, that loads without a network."""
        if directory.exists() and any(directory.iterdir()):
            raise WakefulError(f"{directory} is not empty. Pass a new directory.")
        specs = {f"detector/{name}": stage.encoder for name, stage in self.detector.stages.items()}
        specs["encoder"] = self.encoder
        exports = {name: get_or_create_export_directory(spec) for name, spec in specs.items()}
        self.copy_missing_components(directory)
        for component, export in exports.items():
            shutil.copytree(export, directory / component / export.name, dirs_exist_ok=True)


def _compute_version(directories: dict[str, Path]) -> str:
    digest = hashlib.sha256()
    for directory in directories.values():
        for file in sorted([*directory.glob("*.json"), *directory.glob("*.safetensors")]):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
