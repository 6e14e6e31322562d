"""Maps a failed import of an optional dependency to the extra that installs it."""

_EXTRA_BY_PACKAGE = {
    "accelerate": "train",
    "captum": "train",
    "peft": "train",
    "torch": "train",
    "transformers": "train",
    "dask": "cluster",
    "distributed": "cluster",
}


def describe_missing_extra(error: ModuleNotFoundError) -> str | None:
    """Return the installation instruction for `error`, or None if no extra provides the module."""
    package = (error.name or "").partition(".")[0]
    if (extra := _EXTRA_BY_PACKAGE.get(package)) is None:
        return None
    return (
        f"{package} is not installed. Install the {extra} extra: in Wakeful's source directory, "
        f"run pip install '.[{extra}]' or make install."
    )
