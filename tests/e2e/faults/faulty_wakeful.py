"""`wakeful`, with an encoder that throws: always on one word, and while a file exists."""

from pathlib import Path

from wakeful.cli.main import main
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.encoder.spec import PROBE_TEXT

encode = Encoder.encode


def encode_or_raise(self, texts, *others):
    broken = Path("model-is-broken").exists() and PROBE_TEXT not in texts
    if broken or any("poison" in text for text in texts):
        # As libraries do, it quotes its input.
        raise RuntimeError(texts)
    return encode(self, texts, *others)


Encoder.encode = encode_or_raise
main()
