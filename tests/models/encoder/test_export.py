"""Cold exports: every test starts with an empty WAKEFUL_CACHE_DIR."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnxruntime
import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models

from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.cache import EXPORT_VERSION, get_or_create_export_directory
from wakeful_models.encoder.network import load_network
from wakeful_models.encoder.spec import (
    ADAPTER_FILE,
    INPUT_NAME,
    MODEL_FILE,
    EncoderMetadata,
    EncoderSpec,
)
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY

VOCABULARY_SIZE = 5_000
EXPORT_SCRIPT = """
import pathlib, resource, signal, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "peft"]))
from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.runtime import Encoder, EncoderSpec, get_or_create_export_directory
spec = EncoderSpec(pathlib.Path(sys.argv[1]))
try:
    exec(sys.argv[2])
except WakefulError as error:
    sys.exit(f"WakefulError: {error}")
"""
EXPORT = "get_or_create_export_directory(spec)"
LIMIT_FILE_SIZE = "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("WAKEFUL_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def spec(tmp_path):
    return create_spec(tmp_path)


def create_spec(directory, model_type="bert", model_class=transformers.AutoModel, **lora_options):
    """Save a small random model in `directory`/base, and its adapter in `directory`/encoder."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=VOCABULARY_SIZE,
        hidden_size=32,
        intermediate_size=64,
        num_attention_heads=4,
        num_hidden_layers=2,
    )
    model = model_class.from_config(config)
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(directory / "base")
    Tokenizer(models.WordLevel({"a": 0}, "a")).save(str(directory / "base/tokenizer.json"))
    lora = LoraConfig(r=4, target_modules="all-linear", init_lora_weights=False, **lora_options)
    get_peft_model(model.base_model, lora).save_pretrained(directory / "encoder")
    EncoderMetadata(name=str(directory / "base"), probe=[]).write(directory / "encoder")
    return EncoderSpec(directory / "encoder")


def run_without_torch(spec, statement, **environment):
    command = [sys.executable, "-B", "-c", EXPORT_SCRIPT, spec.directory, statement]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def list_exports(cache_directory):
    return [path.name for path in cache_directory.glob("*") if path.is_dir()]


def test_starter_exports_without_torch_and_matches_its_probe_vector(cache_directory):
    spec = EncoderSpec(STARTER_DIRECTORY / "encoder")
    process = run_without_torch(spec, "Encoder(spec)")
    assert process.returncode == 0, process.stderr
    assert list_exports(cache_directory) == [f"encoder-int8-v{EXPORT_VERSION}-{spec.fingerprint}"]


@pytest.mark.parametrize(
    ("model_type", "model_class", "lora_options"),
    [
        ("bert", transformers.AutoModel, {}),
        ("bert", transformers.AutoModelForMaskedLM, {"use_rslora": True, "lora_alpha": 4}),
        ("xlm-roberta", transformers.AutoModel, {}),
        ("xlm-roberta", transformers.AutoModelForMaskedLM, {}),
    ],
)
def test_export_matches_torch(tmp_path, model_type, model_class, lora_options):
    spec = create_spec(tmp_path, model_type, model_class, **lora_options)
    session = onnxruntime.InferenceSession(get_or_create_export_directory(spec) / MODEL_FILE)
    network, _ = load_network(spec)
    for shape in [(1, 3), (8, 5), (3, 66)]:
        token_ids = np.random.default_rng(0).integers(2, VOCABULARY_SIZE, shape)
        [vectors] = session.run(None, {INPUT_NAME: token_ids})
        assert (vectors * network(torch.tensor(token_ids)).numpy()).sum(axis=1).min() > 0.998


def test_concurrent_starts_share_one_export(spec, cache_directory):
    with ThreadPoolExecutor(3) as pool:
        [directory] = set(pool.map(get_or_create_export_directory, [spec] * 3))
    assert list_exports(cache_directory) == [directory.name]


def test_cached_export_of_another_version_is_used_only_if_exporting_fails(spec, cache_directory):
    (old_directory := cache_directory / f"encoder-int8-{spec.fingerprint}").mkdir(parents=True)
    directory = get_or_create_export_directory(spec)
    assert (directory / MODEL_FILE).is_file()
    shutil.rmtree(directory)
    shutil.rmtree(spec.metadata.name)
    assert get_or_create_export_directory(spec) == old_directory


@pytest.mark.parametrize("version", ["", f"v{EXPORT_VERSION}-"])
def test_prepared_export_needs_neither_base_model_nor_cache(spec, cache_directory, version):
    (prepared := spec.directory / f"encoder-int8-{version}{spec.fingerprint}").mkdir()
    shutil.rmtree(spec.metadata.name)
    assert get_or_create_export_directory(spec) == prepared
    assert not cache_directory.exists()


def test_offline_first_start_names_the_remedy(tmp_path, cache_directory):
    environment = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    process = run_without_torch(EncoderSpec(STARTER_DIRECTORY / "encoder"), EXPORT, **environment)
    assert "WakefulError: Downloading config.json" in process.stderr
    assert "wakeful prepare" in process.stderr
    assert list_exports(cache_directory) == []


def test_interrupted_download_fails_and_the_next_start_succeeds(spec, tmp_path, cache_directory):
    truncated_files = {"model.safetensors"}

    class HubHandler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.file_name = self.path.rpartition("/")[2]
            self.content = (tmp_path / "base" / self.file_name).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(self.content).hexdigest())
            self.send_header("Content-Length", str(len(self.content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.content[: 1_000 if self.file_name in truncated_files else None])

    EncoderMetadata(name="example/encoder", probe=[]).write(spec.directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "0",
        }
        interrupted = run_without_torch(spec, EXPORT, **environment)
        exports_after_interruption = list_exports(cache_directory)
        truncated_files.clear()
        repeated = run_without_torch(spec, EXPORT, **environment)
        server.shutdown()
    assert "WakefulError: Downloading model.safetensors" in interrupted.stderr
    assert exports_after_interruption == []
    assert repeated.returncode == 0, repeated.stderr


def test_failed_write_leaves_no_partial_export(spec, cache_directory):
    """A file size limit makes `write` fail midway, as a full disk does."""
    process = run_without_torch(spec, f"{LIMIT_FILE_SIZE}; {EXPORT}")
    assert "WakefulError: Exporting the encoder failed" in process.stderr
    assert "free disk space" in process.stderr
    assert list_exports(cache_directory) == []


def test_export_after_a_killed_process_removes_its_files(spec, cache_directory):
    die_on_limit = "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)"
    no_core_dump = "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
    process = run_without_torch(
        spec, f"{die_on_limit}; {no_core_dump}; {LIMIT_FILE_SIZE}; {EXPORT}"
    )
    assert process.returncode == -signal.SIGXFSZ
    directory = get_or_create_export_directory(spec)
    assert list_exports(cache_directory) == [directory.name]


def test_unwritable_cache_names_the_variable(spec, cache_directory):
    cache_directory.write_text("a file, not a directory")
    with pytest.raises(WakefulError, match="WAKEFUL_CACHE_DIR"):
        get_or_create_export_directory(spec)


@pytest.mark.parametrize(
    "file_name", ["base/model.safetensors", "base/tokenizer.json", f"encoder/{ADAPTER_FILE}"]
)
def test_truncated_input_is_rejected(spec, tmp_path, cache_directory, file_name):
    os.truncate(tmp_path / file_name, 100)
    with pytest.raises(WakefulError, match="corrupt"):
        get_or_create_export_directory(spec)
    assert list_exports(cache_directory) == []


@pytest.mark.parametrize(
    ("file_name", "key", "value"),
    [
        ("base/config.json", "model_type", "mpnet"),
        ("base/config.json", "hidden_act", "relu"),
        ("encoder/adapter_config.json", "use_dora", True),
    ],
)
def test_unsupported_configuration_names_the_key(spec, tmp_path, file_name, key, value):
    path = tmp_path / file_name
    path.write_text(json.dumps(json.loads(path.read_text()) | {key: value}))
    with pytest.raises(WakefulError, match=f"{file_name}: {key}"):
        get_or_create_export_directory(spec)


def test_adapter_tensor_that_cannot_be_merged_is_rejected(spec):
    path = spec.directory / ADAPTER_FILE
    name = "embeddings.word_embeddings.lora_embedding_A"
    save_file(load_file(path) | {name: np.ones((4, VOCABULARY_SIZE), np.float32)}, path)
    with pytest.raises(WakefulError, match=name):
        get_or_create_export_directory(spec)
