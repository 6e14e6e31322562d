import json
import re
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from wakeful_models.core.errors import WakefulError
from wakeful_models.encoder.cache import get_or_create_export_directory
from wakeful_models.encoder.network import load_network
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.encoder.spec import TOKENIZER_FILE
from wakeful_models.encoder.windows import WINDOW_TOKENS, Windower
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY, Bundle
from wakeful_models.text.folding import fold

TEXTS = [
    "I feel very low today",
    "ik wil niet meer",
    "我好攰 唔想再撐落去",
    "j'en peux plus, vraiment",
]


@pytest.fixture(scope="module")
def windower(analyzer):
    return Windower(
        Tokenizer.from_file(
            str(get_or_create_export_directory(analyzer.bundle.encoder) / TOKENIZER_FILE)
        )
    )


def test_vector_does_not_depend_on_batch_neighbours(analyzer):
    encoder = analyzer.turn_pipeline.encoder
    same_length = [f"I feel very {word} today" for word in ("low", "good", "angry", "old", "cold")]
    for text, together in zip(TEXTS, encoder.encode(TEXTS + same_length, threads=2), strict=False):
        np.testing.assert_allclose(encoder.encode([text])[0].vectors, together.vectors, atol=1e-4)


def test_int8_export_agrees_with_the_tuned_torch_encoder(analyzer):
    network, tokenizer = load_network(analyzer.bundle.encoder)
    for text, encoded in zip(TEXTS, analyzer.turn_pipeline.encoder.encode(TEXTS), strict=True):
        exact = network(torch.tensor([tokenizer.encode(fold(text)).ids]))[0].numpy()
        assert exact @ encoded.vectors[0] > 0.99


@given(st.lists(st.sampled_from([" ", ". ", "\n", "，", "好", "🙂 "]), min_size=1, max_size=300))
def test_windows_cover_every_word(windower, separators):
    words = [f"w{number}" for number in range(len(separators))]
    text = "".join(word + separator for word, separator in zip(words, separators, strict=True))
    windows, complete = windower.split_text(text)
    assert complete
    assert all(len(window.token_ids) <= WINDOW_TOKENS + 2 for window in windows)
    assert all(any(word in text[w.start : w.end] for w in windows) for word in words)


@pytest.mark.parametrize("sentence", ["on day {} i walked.  then\n", "第{}天我不想活了。 "])
def test_tokenizing_in_chunks_changes_no_window(windower, monkeypatch, sentence):
    text = "".join(map(sentence.format, range(400)))
    actual = windower.split_text(text)
    monkeypatch.setattr("wakeful_models.encoder.windows._CHUNK", re.compile(".+", re.S))
    assert actual == windower.split_text(text)


def test_text_too_long_to_read_whole_is_never_no_signal(analyze_turns):
    result = analyze_turns(" ".join(f"On day {day} I walked to work." for day in range(3_000)))
    assert (result.risk.level, result.unassessed_count) == ("not_assessed", 1)


def edit_starter(tmp_path, component, **changes):
    path = shutil.copytree(STARTER_DIRECTORY / component, tmp_path / component) / "model.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))
    return tmp_path


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({"encoder": "another"}, "trained on encoder another"), ({"format": 2}, "newer Wakeful")],
)
def test_bundle_that_does_not_fit_is_refused(tmp_path, changes, expected):
    with pytest.raises(WakefulError, match=expected):
        Bundle.load(edit_starter(tmp_path, "risk", **changes))


def test_damaged_weights_are_refused(tmp_path):
    (edit_starter(tmp_path, "tags") / "tags/weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(WakefulError, match="damaged"):
        Bundle.load(tmp_path)


def test_mistyped_bundle_path_does_not_fall_back_to_the_starter(tmp_path):
    with pytest.raises(WakefulError, match="not a model bundle"):
        Bundle.load(tmp_path / "typo")


def test_encoder_that_gives_other_vectors_is_refused(tmp_path):
    bundle = Bundle.load(edit_starter(tmp_path, "encoder", probe=[0.05] * 384))
    with pytest.raises(WakefulError, match="does not match the probe vector"):
        Encoder(bundle.encoder)


def test_starter_is_small_and_holds_no_pickle():
    files = [path for path in STARTER_DIRECTORY.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 40_000_000
    assert {path.suffix for path in files} == {".json", ".md", ".safetensors"}
