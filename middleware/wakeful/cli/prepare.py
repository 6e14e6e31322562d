"""`wakeful prepare`."""

from wakeful.cli.options import BundleOut, Config, Models


def prepare_bundle(out: BundleOut, config: Config = None, models: Models = None) -> None:
    """Make a bundle that holds its exported encoder, for a machine with no network."""
    from wakeful.settings.root import load_settings
    from wakeful_models.pipeline.bundle import Bundle

    Bundle.load(load_settings(config, models).models).write_offline_copy(out)
    print(f"Copy {out} to the other machine, and name it there with --models.")
