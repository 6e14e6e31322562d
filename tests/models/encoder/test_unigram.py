import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from wakeful_models.encoder.cache import get_or_create_export_directory
from wakeful_models.encoder.spec import TOKENIZER_FILE, EncoderSpec
from wakeful_models.encoder.unigram import load_tokenizer
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY

FRAGMENTS = [
    " ",
    "\n",
    "!!",
    "kill",
    "myself",
    "我不想活了",
    "死にたい",
    "<s>",
    " <mask>",
    "㍿",
    "😢",
]


@pytest.fixture(scope="module")
def tokenizers():
    spec = EncoderSpec(STARTER_DIRECTORY / "encoder")
    path = get_or_create_export_directory(spec) / TOKENIZER_FILE
    reference = Tokenizer.from_file(str(path))
    reference.no_padding()
    reference.no_truncation()
    return load_tokenizer(path), reference


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)).map("".join), st.booleans())
@example("Je n'en peux plus, ik wil niet meer… " * 40, True)
def test_encoding_equals_that_of_the_library(tokenizers, text, add_special_tokens):
    actual, expected = (t.encode(text, add_special_tokens=add_special_tokens) for t in tokenizers)
    assert (actual.ids, actual.offsets) == (expected.ids, expected.offsets)
    assert actual.special_tokens_mask == expected.special_tokens_mask


def test_other_model_types_use_the_library(tmp_path):
    Tokenizer(models.WordLevel({"?": 0, "a": 1}, "?")).save(str(tmp_path / TOKENIZER_FILE))
    assert load_tokenizer(tmp_path / TOKENIZER_FILE).encode("a").ids == [1]
