"""`wakeful rebuild`."""

from pathlib import Path
from typing import Annotated

import typer

from wakeful.cli.options import BundleOut


def rebuild_starter_bundle(
    public: Annotated[Path, typer.Option(metavar="DIR", help="The public sets.")],
    out: BundleOut,
    examples: Annotated[Path, typer.Option(metavar="DIR")] = Path("models/examples/train"),
    encoder: Annotated[
        str, typer.Option(help="Another Hugging Face encoder, or a directory.")
    ] = "",
    epochs: Annotated[
        int, typer.Option(min=0, help="0 keeps the encoder in --out, and fits only the heads.")
    ] = 3,
    detector_only: Annotated[
        bool, typer.Option("--detector-only", help="Keep the starter's other models.")
    ] = False,
    detector_rounds: Annotated[
        int, typer.Option(min=1, help="Rounds of mining and tuning for the detector's small stage.")
    ] = 2,
    hold_out: Annotated[
        str, typer.Option(help="Comma-separated public sets that the detector does not learn from.")
    ] = "cssrs_users",
) -> None:
    """Tune the encoder and fit every model, as for the starter bundle."""
    from wakeful_models.encoder.spec import DEFAULT_ENCODER
    from wakeful_models.pipeline.bundle import Bundle
    from wakeful_models.training.detector.augmentation import Augmenter
    from wakeful_models.training.detector.rebuild import read_training_samples, train_detector
    from wakeful_models.training.examples import read_written_examples
    from wakeful_models.training.predictors import rebuild_predictors
    from wakeful_models.training.starter import rebuild_bundle

    if not detector_only:
        rebuild_bundle(examples, public, encoder or DEFAULT_ENCODER, epochs, out)
        rebuild_predictors(examples.parent, public, out)
    written = read_written_examples(examples)
    samples = read_training_samples(examples.parent, written, public, hold_out.split(","))
    bundle = Bundle.load(None if detector_only else out)
    train_detector(bundle, samples, Augmenter(samples, written), out, detector_rounds)
    print(f"Done. Use it with --models {out}.")
