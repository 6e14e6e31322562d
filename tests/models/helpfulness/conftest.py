import json
import random
from contextlib import contextmanager

import pytest

from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.cli import helpfulness as commands
from wakeful.settings.root import Settings
from wakeful_models.core.records import Conversation
from wakeful_models.helpfulness.model import HelpfulnessModel
from wakeful_models.transcripts.location import TranscriptLocation

CONCERNS = ["my job", "my exams", "my mother", "my boyfriend", "money", "my health", "the divorce"]
FEELINGS = ["sad", "anxious", "angry", "lonely", "tired", "ashamed"]
WARM = ["That hurts.", "So much sadness and grief.", "It is frightening.", "What a painful loss."]
COLD = ["Check the website.", "There is a form for that.", "Offices open at nine.", "See page two."]
DICTIONARY = "%\n1\tposemo\n2\tweather\n%\nsunny\t1\t2\nrain*\t2\n"


@pytest.fixture(scope="session")
def write_chats():
    """Every answer has four sentences, and gets a vote for each warm one."""

    def write(path, count, seed):
        rng, lines = random.Random(seed), []
        for number in range(count):
            votes = number % 5
            sentences = rng.choices(WARM, k=votes) + rng.choices(COLD, k=4 - votes)
            question = f"I am feeling {rng.choice(FEELINGS)} about {rng.choice(CONCERNS)} this week"
            turns = [
                {"role": "seeker", "text": question},
                {"role": "counselor", "text": " ".join(rng.sample(sentences, 4))},
            ]
            lines.append({"id": number, "turns": turns, "labels": {"helpfulness": votes}})
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    return write


@contextmanager
def share_encoder(analyzer):
    """Each command makes an analyzer, and loading the encoder and the packs again is slow."""
    turn_pipeline = analyzer.turn_pipeline
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "wakeful_models.pipeline.turn_pipeline.Encoder", lambda _: turn_pipeline.encoder
        )
        patch.setattr(
            "wakeful_models.pipeline.turn_pipeline.PhraseMatcher", lambda _: turn_pipeline.matcher
        )
        yield


@pytest.fixture(autouse=True)
def shared_encoder(analyzer):
    with share_encoder(analyzer):
        yield


@pytest.fixture(scope="session")
def bundle(tmp_path_factory, write_chats, analyzer):
    directory = tmp_path_factory.mktemp("helpfulness")
    (directory / "ours.dic").write_text(DICTIONARY)
    chats = write_chats(directory / "chats.jsonl", 60, seed=0)
    with share_encoder(analyzer):
        commands.train_model(
            TranscriptLocation.parse(chats), directory / "bundle", liwc=[directory / "ours.dic"]
        )
    return directory / "bundle"


@pytest.fixture(scope="session")
def model(bundle):
    return HelpfulnessModel.load(bundle / "helpfulness")


@pytest.fixture(scope="session")
def trained(bundle, analyzer):
    with share_encoder(analyzer):
        return Analyzer(Settings(models=bundle))


@pytest.fixture(scope="session")
def segmenter(analyzer):
    return analyzer.turn_pipeline.matcher.segmenter


@pytest.fixture(scope="session")
def analyze_texts(analyzer):
    """Texts alternate from the seeker's, unless they come with a role."""

    def run(*texts, by=analyzer):
        rows = [
            (("seeker", "counselor")[index % 2], text) if isinstance(text, str) else text
            for index, text in enumerate(texts)
        ]
        chat = Conversation(id="c1", turns=[{"role": role, "text": text} for role, text in rows])
        return next(analyze_conversations(by, [chat]))

    return run
