"""Exports an encoder to int8 ONNX from its safetensors and LoRA adapter, without torch."""

from pathlib import Path

from safetensors import SafetensorError
from tokenizers import Tokenizer

from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.checkpoint import Checkpoint, TransformerConfig, read_config
from wakeful_models.encoder.download import fetch_model_file
from wakeful_models.encoder.graph_builder import GraphBuilder
from wakeful_models.encoder.spec import MODEL_FILE, TOKENIZER_FILE, WEIGHTS_FILE, EncoderSpec
from wakeful_models.encoder.transformer_graph import TransformerGraph


def export_encoder(spec: EncoderSpec, output_directory: Path) -> None:
    """Write MODEL_FILE, WEIGHTS_FILE and TOKENIZER_FILE to the existing `output_directory`.

    Increment `cache.EXPORT_VERSION` with any change to what this writes.
    """
    model_name = spec.metadata.name
    config = read_config(TransformerConfig, fetch_model_file(model_name, "config.json"))
    tokenizer_path = fetch_model_file(model_name, TOKENIZER_FILE)
    weights_path = fetch_model_file(model_name, "model.safetensors")
    try:
        checkpoint = Checkpoint(weights_path, spec.directory)
        with (output_directory / WEIGHTS_FILE).open("wb") as weights_file:
            graph = TransformerGraph(GraphBuilder(weights_file), config, checkpoint)
            model = graph.build_model(spec.metadata.pools_last_segment)
    except (SafetensorError, TypeError, ValueError) as error:
        raise WakefulError(
            f"{weights_path} or the adapter in {spec.directory} is corrupt or incompatible "
            f"({error}). Use complete float32 or float16 files; delete a download to repeat it."
        ) from None
    checkpoint.check_adapter_merged()
    (output_directory / MODEL_FILE).write_bytes(model.SerializeToString())
    (output_directory / TOKENIZER_FILE).write_bytes(_read_valid_tokenizer(tokenizer_path))


def _read_valid_tokenizer(path: Path) -> bytes:
    content = path.read_bytes()
    try:
        Tokenizer.from_str(content.decode())
    except Exception as error:  # tokenizers raises bare Exception.
        raise WakefulError(
            f"{path} is corrupt ({error}). Restore it; delete a download to repeat it."
        ) from None
    return content
