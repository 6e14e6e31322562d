"""Loads the base models for training, and writes a trained component into a bundle."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wakeful.analysis.analyzer import Analyzer
from wakeful.settings.root import Settings, TagSettings
from wakeful_models.core.errors import WakefulError
from wakeful_models.pipeline.bundle import COMPONENT_NAMES, STARTER_DIRECTORY, Bundle


def create_base_analyzer(settings: Settings, output_directory: Path, component: str) -> Analyzer:
    """Validate `output_directory` and return an analyzer for the base bundle."""
    if output_directory.resolve() == STARTER_DIRECTORY.resolve() or output_directory.is_file():
        raise WakefulError(f"{output_directory}: --out must name a directory of your own.")
    output_directory.mkdir(parents=True, exist_ok=True)
    if any((output_directory / name).is_dir() for name in COMPONENT_NAMES):
        base_encoder, existing_encoder = (
            Bundle.load(settings.models).encoder,
            Bundle.load(output_directory).encoder,
        )
        if base_encoder.fingerprint != existing_encoder.fingerprint:
            raise WakefulError(
                f"{output_directory} holds a bundle with another encoder. Train {component} into "
                f"a new directory, or start from that bundle with --models {output_directory}."
            )
    # Thresholds may name tags that only the new bundle will have.
    return Analyzer(settings.model_copy(update={"tags": TagSettings()}))


@contextmanager
def stage_component(base: Bundle, directory: Path) -> Iterator[Path]:
    """Yield a staging directory that replaces `directory` only if the block succeeds."""
    with tempfile.TemporaryDirectory(dir=directory.parent) as temporary_directory:
        staging_directory = Path(temporary_directory) / directory.name
        staging_directory.mkdir()
        yield staging_directory
        base.copy_missing_components(directory.parent)
        if directory.exists():
            shutil.move(directory, Path(temporary_directory) / "replaced")
        staging_directory.rename(directory)
