import json

import pytest


@pytest.fixture
def transcript(tmp_path):
    """Writes pairs of a seeker's text and its labels."""

    def write(*rows, name="chats.jsonl"):
        chats = (
            {"id": number, "turns": [{"role": "seeker", "text": text}], "labels": labels}
            for number, (text, labels) in enumerate(rows)
        )
        (tmp_path / name).write_text("".join(json.dumps(chat) + "\n" for chat in chats))
        return tmp_path / name

    return write


@pytest.fixture
def results(run_cli, transcript, tmp_path):
    def run(texts, *options, command="analyze"):
        source = transcript(*((text, None) for text in texts), name="new.jsonl")
        run_cli(command, source, "--out", "out.jsonl", *options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]

    return run
