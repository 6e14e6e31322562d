"""Locates a base model's files, in a local directory or on the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from wakeful_models.core.errors import WakefulError


def fetch_model_file(model_name: str, file_name: str) -> Path:
    """Return the local path of `file_name`, downloading it unless `model_name` is a directory."""
    directory = Path(model_name)
    if directory.is_dir() or directory.is_absolute():
        if not (directory / file_name).is_file():
            raise WakefulError(
                f"{directory / file_name} does not exist. A local encoder directory needs "
                "config.json, model.safetensors and tokenizer.json."
            )
        return directory / file_name
    try:
        return Path(hf_hub_download(model_name, file_name))
    except Exception as error:  # The HTTP and Xet backends share no exception base class.
        reason = str(error).strip().partition("\n")[0]
        raise WakefulError(
            f"Downloading {file_name} of the encoder {model_name} failed. Check the connection to "
            "huggingface.co, and that HF_HOME (default ~/.cache/huggingface) is writable and has "
            "free disk space. For an offline machine, run `wakeful prepare` on a connected one. "
            f"({type(error).__name__}: {reason})"
        ) from None
