"""Starts a bundle on an encoder that is tuned on a helpline's own chats."""

import logging
import tempfile
from pathlib import Path

from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.training.dialogues import read_dialogues
from wakeful_models.training.examples import read_written_examples
from wakeful_models.training.outcome.labels import Outcomes
from wakeful_models.training.outcome.triplets import draw_triplets, tune_on_triplets
from wakeful_models.training.public import read_public_sets
from wakeful_models.training.starter import rebuild_bundle

logger = logging.getLogger(__name__)


def start_tuned_bundle(
    settings: Settings,
    data: Outcomes,
    examples_directory: Path,
    public_directory: Path,
    output_directory: Path,
) -> None:
    if output_directory.is_file() or (
        output_directory.exists() and any(output_directory.iterdir())
    ):
        raise WakefulError(
            f"{output_directory}: with --tune-encoder, --out must be a new or empty directory, as "
            "nothing that was trained before fits the new encoder."
        )
    encoder, triplets = Bundle.load(settings.models).encoder, draw_triplets(data.conversations)
    # A mistyped directory should fail now, and not after the tuning.
    read_written_examples(examples_directory)
    read_dialogues(examples_directory.parent / "dialogues")
    read_public_sets(public_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output_directory) as temporary_directory:
        staging_directory = Path(temporary_directory)
        tune_on_triplets(encoder, triplets, staging_directory / "encoder")
        rebuild_bundle(
            examples_directory, public_directory, encoder.metadata.name, 0, staging_directory
        )
        for component in list(staging_directory.iterdir()):
            component.rename(output_directory / component.name)
    logger.warning(
        "Risk and tags were fitted again, from the starter's data. Compare `wakeful evaluate risk` "
        "on both bundles before you serve this one, and train your other parts into it again."
    )
