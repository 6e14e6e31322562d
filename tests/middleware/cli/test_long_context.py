"""The paper's full recipe, on a Longformer small enough to train in seconds."""

import json

import pytest
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from support.loopback import wait_until
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.store.intake import IncomingTurn, store_turn
from wakeful.store.sessions import close_on_request

TOPICS = {"housing": "landlord rent eviction", "school": "teacher exam homework"}
OPENINGS = ["my", "the", "that", "about", "again", "still"]
ROWS = [
    (f"{first} {words} {second}", {"tags": [tag]})
    for tag, words in TOPICS.items()
    for first in OPENINGS
    for second in OPENINGS
]


@pytest.fixture
def tiny_encoder(tmp_path):
    special = {"bos_token": "<s>", "pad_token": "<pad>", "unk_token": "?", "mask_token": "<mask>"}
    words = [*special.values(), *OPENINGS, *" ".join(TOPICS.values()).split()]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    directory = tmp_path / "tiny"
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(
        directory
    )
    config = transformers.LongformerConfig(
        vocab_size=len(words),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        attention_window=8,
        max_position_embeddings=66,
        initializer_range=0.1,
    )
    transformers.set_seed(0)
    transformers.LongformerForMaskedLM(config).save_pretrained(directory)
    return directory


def test_ensemble_learns_and_gives_the_tags_at_the_close(
    run_cli, transcript, results, tiny_encoder, tmp_path
):
    options = ("--long-context", tiny_encoder, "--learning-rate", 0.02)
    run_cli("train", "tags", transcript(*ROWS), "--out", "own", *options)
    assert "long-context ensemble" in (tmp_path / "own/tags/README.md").read_text()
    found = results([*TOPICS.values(), "rent " * 5_000], "--models", "own")
    assert [result["tags"][0]["tag"] for result in found[:2]] == list(TOPICS)

    service = Service(Settings(models=tmp_path / "own", database_url=f"sqlite:///{tmp_path}/w.db"))
    turn = IncomingTurn(conversation_id="c1", id="m1", role="seeker", text=TOPICS["housing"])

    def stored(status):
        with service.database.read() as connection:
            result = connection.exec_driver_sql("SELECT result FROM sessions").scalar()
        return result and json.loads(result)["status"] == status and json.loads(result)

    with service.database.write() as connection:
        session_id = store_turn(connection, turn, service.clock(), 900).session_id
    service.start()
    try:
        while_open = wait_until(lambda: stored("open"))
        with service.database.write() as connection:
            close_on_request(connection, session_id, service.clock())
        assert (
            wait_until(lambda: stored("closed"))["tags"] == found[0]["tags"] != while_open["tags"]
        )
    finally:
        service.stop()


def test_unknown_encoder_is_refused_before_any_work(run_cli, tmp_path):
    options = ("--out", "own", "--long-context", tmp_path)
    (tmp_path / "empty.jsonl").touch()
    assert "--long-context" in run_cli(
        "train", "tags", "empty.jsonl", *options, expect_failure=True
    )
