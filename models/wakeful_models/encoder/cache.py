"""Caches each encoder's export, which is created on first use."""

import logging
import os
import shutil
from pathlib import Path

from filelock import FileLock

from wakeful_models.core.cache import get_cache_directory
from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.spec import EncoderSpec

EXPORT_VERSION = 3
"""Part of the cache key. Version 1, written by Wakeful 0.1, has no version in its key."""

logger = logging.getLogger(__name__)


def get_or_create_export_directory(spec: EncoderSpec) -> Path:
    """Return the directory of `spec`'s export. A cache miss may download the base model."""
    name = f"encoder-int8-v{EXPORT_VERSION}-{spec.fingerprint}"
    # `wakeful prepare` stores the export in the bundle. Every version has the same graph inputs
    # and outputs, and an offline machine cannot export again, so any version is accepted there.
    prepared = [spec.directory / name, *spec.directory.glob(f"encoder-int8-*{spec.fingerprint}")]
    if directory := next(filter(Path.is_dir, prepared), None):
        return directory
    cache = get_cache_directory()
    if (directory := cache / name).is_dir():
        return directory
    try:
        _create_export(spec, directory)
    except WakefulError as error:
        # An upgrade must not stop a service that is offline or has a read-only cache.
        if not (directory := cache / f"encoder-int8-{spec.fingerprint}").is_dir():
            raise
        logger.warning("Using the version 1 export in %s. %s", directory, error)
    return directory


def _create_export(spec: EncoderSpec, directory: Path) -> None:
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(directory.parent / "export.lock"):
            if not directory.is_dir():
                _export_atomically(spec, directory)
    except OSError as error:
        raise WakefulError(
            f"Exporting the encoder failed: {error.filename or directory.parent}: "
            f"{error.strerror or error}. Set WAKEFUL_CACHE_DIR to a writable directory with free "
            "disk space."
        ) from None


def _export_atomically(spec: EncoderSpec, directory: Path) -> None:
    # A warm start imports neither onnx nor huggingface_hub.
    from wakeful_models.encoder.export import export_encoder

    logger.info("Downloading and exporting the encoder %s. This happens once.", spec.metadata.name)
    # The name is fixed, so that the files of a killed process are removed by the next export.
    staging_directory = directory.with_name("export.partial")
    shutil.rmtree(staging_directory, ignore_errors=True)
    staging_directory.mkdir()
    try:
        export_encoder(spec, staging_directory)
        for path in staging_directory.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        staging_directory.rename(directory)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)
