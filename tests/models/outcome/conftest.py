import json
import random

import pytest

from wakeful.analysis.batch import analyze_conversations
from wakeful.workflows.training.outcome import analyze_sample
from wakeful_models.core.records import Conversation
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.starter import build_outcomes
from wakeful_models.transcripts.location import TranscriptLocation

WORRIES = ["my job is awful", "I failed an exam", "we broke up", "I can't pay the rent"]
FILLERS = ["I see.", "Go on.", "When was that?", "And since then?", "Who else knows?"]
ANSWERS = ["last week", "not really", "I suppose so", "nobody"]
DECISIVE_REPLIES = {
    True: ["You were brave to reach out.", "I am proud of your courage."],
    False: ["Please look at our website.", "There is a list of links online."],
}


@pytest.fixture(scope="session")
def build_chats():
    """One counselor message, anywhere among five, tells the outcome."""

    def write(count, seed=0, improved=lambda number: number % 2 == 0):
        rng, written = random.Random(seed), []
        for number in range(count):
            replies = [*rng.sample(FILLERS, 4), rng.choice(DECISIVE_REPLIES[improved(number)])]
            turns = [{"role": "seeker", "text": rng.choice(WORRIES)}]
            for reply in rng.sample(replies, 5):
                turns.append({"role": "counselor", "text": reply})
                turns.append({"role": "seeker", "text": rng.choice(ANSWERS)})
            written.append({"id": number, "turns": turns, "labels": {"improved": improved(number)}})
        return written

    return write


@pytest.fixture(scope="session")
def decisive_replies():
    return DECISIVE_REPLIES


@pytest.fixture(scope="session")
def build_sample(analyzer):
    def read(written):
        data = build_outcomes("chats", [Conversation(**chat) for chat in written])
        return analyze_sample(analyzer, data)[0]

    return read


@pytest.fixture(scope="session")
def encode_chats(analyzer):
    def read(written):
        conversations = [Conversation(**chat) for chat in written]
        return [analyzed.turns for analyzed in analyze_conversations(analyzer, conversations)]

    return read


@pytest.fixture(scope="session")
def sample(build_chats, build_sample):
    return build_sample(build_chats(60))


@pytest.fixture(scope="session")
def model(sample, analyzer):
    return fit_outcome(sample, analyzer.bundle.encoder.fingerprint).model


@pytest.fixture(scope="session")
def unseen(build_chats, encode_chats):
    """Even ones improved."""
    return encode_chats(build_chats(12, seed=1))


@pytest.fixture
def save_chats(tmp_path):
    def write(written, name="chats.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(chat) + "\n" for chat in written))
        return TranscriptLocation.parse(tmp_path / name)

    return write
