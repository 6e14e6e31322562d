"""Trains on a made-up helpline where talk of debt comes before every disclosure."""

import gzip
import json
import random
import shutil

import networkx as nx
import pytest

from support.helpline import THOUGHTS
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.cli import early_warning as commands
from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.early_warning.model import TOO_FEW_WORDS, EarlyWarningModel, WarningState
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.training.early_warning.starter import rebuild_starter
from wakeful_models.transcripts.location import TranscriptLocation

DEBT = [
    "the bank sent another letter about the loan",
    "my landlord wants the rent by friday",
    "the bailiffs phoned about the unpaid bills",
    "i owe money on three credit cards",
    "the loan interest keeps going up",
    "借金の返済が遅れています",
    "家賃が払えなくて困っています",
    "銀行又打電話來催貸款",
]
SCHOOL = [
    "my chemistry exam is next week",
    "the teacher gave us a long essay",
    "i revise in the library after class",
    "our group project needs more slides",
    "the homework took all evening",
    "来週は数学の試験があります",
    "宿題のレポートを書いています",
    "老師今天佈置了很多作業",
]
GARDEN = [
    "the tomatoes in my garden are ripe",
    "we planted roses along the fence",
    "the lawn needs mowing on sunday",
    "my neighbour lent me a watering can",
    "slugs ate most of the lettuce",
]


def build_conversation(name, texts, marked=True, **labels):
    turns = []
    for text in texts:
        mark = {"disclosure": True} if marked and text == THOUGHTS else {}
        turns += [{"role": "seeker", "text": text, **mark}, {"role": "counselor", "text": "go on"}]
    return {"id": name, "turns": turns, "labels": labels}


def build_helpline_chats(seed=0, marked=True, before=DEBT, count=14):
    rng, chats = random.Random(seed), []
    for n in range(count):
        opening = rng.choices(SCHOOL, k=10 * (n % 2))
        texts = [*opening, *rng.choices(before, k=12), THOUGHTS, *rng.choices(before, k=3)]
        chats += [
            build_conversation(f"d{n}", texts, marked),
            build_conversation(f"c{n}", rng.choices(SCHOOL, k=21)),
        ]
    return chats


def write_chats(directory, chats):
    path = directory / "chats.jsonl"
    path.write_text("".join(json.dumps(item) + "\n" for item in chats))
    return TranscriptLocation.parse(path)


def train_bundle(directory, chats):
    commands.train_model(write_chats(directory, chats), directory / "models")
    return directory / "models"


def analyze_sessions(models, *sessions):
    conversations = [Conversation(**build_conversation("new", texts)) for texts in sessions]
    return list(analyze_conversations(Analyzer(Settings(models=models)), conversations))


def predict_warnings(models, *sessions):
    return [item.result.early_warning for item in analyze_sessions(models, *sessions)]


@pytest.fixture(scope="module", autouse=True)
def shared_encoder(analyzer):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "wakeful_models.pipeline.turn_pipeline.Encoder",
            lambda _: analyzer.turn_pipeline.encoder,
        )
        patch.setattr(
            "wakeful_models.pipeline.turn_pipeline.PhraseMatcher",
            lambda _: analyzer.turn_pipeline.matcher,
        )
        yield


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    chats = build_helpline_chats()
    for item in chats:
        item["turns"][0]["text"] += " ring 07700 900123"
    for item in chats[:2]:
        item["turns"][2]["text"] += " says zebediah"
    for item in chats[2:6]:
        item["turns"][2]["text"] += " says philomena"
        item["labels"]["person"] = "a seeker who came back"
    return train_bundle(tmp_path_factory.mktemp("trained"), chats)


def test_the_signal_is_raised_before_a_disclosure_and_is_no_risk_alert(models):
    before, calm = (
        item.result for item in analyze_sessions(models, DEBT + DEBT[:2], SCHOOL + SCHOOL[:2])
    )
    assert (before.early_warning.raised, calm.early_warning.raised) == (True, False)
    assert 0 <= calm.early_warning.score < before.early_warning.score <= 1
    assert before.risk.level == "no_signal"


def test_scripts_without_spaces_are_scored(models):
    before, calm = predict_warnings(models, DEBT[5:] * 4, SCHOOL[5:] * 4)
    assert (before.raised, calm.raised) == (True, False)


def test_a_window_that_is_not_yet_full_is_scored_but_not_raised(models):
    before, calm = predict_warnings(models, DEBT, SCHOOL)
    assert before.score > 0.5 > calm.score
    assert not before.raised


def test_only_the_latest_ten_messages_count(models):
    latest = SCHOOL + SCHOOL[:2]
    short, long = analyze_sessions(models, latest, DEBT * 10 + latest)
    assert short.result.early_warning == long.result.early_warning
    saved = long.assessment.early_warning.model_dump_json()
    assert WarningState.model_validate_json(saved) == short.assessment.early_warning


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["the loan"] * 10,
        DEBT[:2] + [" ".join(f"{a}{b}x" for a in "qz" for b in "abcdefghij")] * 8,
    ],
)
def test_too_few_known_words_give_null_and_the_reason(models, texts):
    [item] = analyze_sessions(models, texts)
    assert item.result.early_warning is None
    assert item.result.unavailable["early_warning"] == TOO_FEW_WORDS


def test_five_paths_lead_from_the_window_to_words_of_disclosures(models, analyzer):
    model, segmenter = (
        Bundle.load(models).get_predictor(EarlyWarningModel),
        analyzer.turn_pipeline.matcher.segmenter,
    )
    paths = model.find_paths(SCHOOL * 3 + DEBT[:5] * 2, segmenter)
    assert len(paths) == 5
    assert all(path[0] in " ".join(DEBT).split() for path in paths)
    assert all(path[-1] in THOUGHTS.lower().split() for path in paths)
    assert model.find_paths(["hello"], segmenter) == []


def test_the_bundle_keeps_no_name_or_phone_number(models):
    stored = b"".join(file.read_bytes() for file in (models / "early_warning").glob("[nR]*"))
    assert b"bailiffs" in stored
    assert not any(secret in stored for secret in (b"zebediah", b"philomena", b"900123"))


def test_the_network_is_exported_for_gephi(models, tmp_path):
    commands.export_network(tmp_path / "words.gexf", models)
    graph = nx.read_gexf(tmp_path / "words.gexf")
    nodes = {node["label"]: node["disclosure"] for _, node in graph.nodes(data=True)}
    assert (nodes["killing"], nodes["貸款"]) == (True, False)
    relations = {link["relation"] for *_, link in graph.edges(data=True)}
    assert relations == {"co-occurrence", "similarity", "both"}
    with pytest.raises(WakefulError, match=r"ends in \.gexf"):
        commands.export_network(tmp_path / "chats.jsonl", models)


def test_evaluate_shows_the_baselines_and_the_papers_tests(models, tmp_path, capsys):
    commands.evaluate_model(
        write_chats(tmp_path, build_helpline_chats(seed=1)), models=models, as_json=True
    )
    report = json.loads(capsys.readouterr().out)
    areas = {row["system"]: row["metrics"]["auroc"]["value"] for row in report["rows"]}
    assert list(areas) == ["wakeful", "s-score", "messages", "tf-idf", "position"]
    assert min(areas["wakeful"], areas["s-score"]) > 0.95 > areas["position"]
    assert report["notes"][0].startswith("14 prior blocks and 21 other blocks")
    assert sum("p < 0.001" in note for note in report["notes"]) == 2


def test_without_marks_the_risk_model_finds_the_disclosures(tmp_path):
    models = train_bundle(tmp_path, build_helpline_chats(marked=False))
    card = (models / "early_warning/README.md").read_text()
    assert "found by the risk model" in card
    assert "| Prior blocks | 14 |" in card
    assert [warning.raised for warning in predict_warnings(models, DEBT * 2, SCHOOL * 2)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("useful", [True, False])
def test_the_next_rebuild_follows_the_counselors_feedback(tmp_path, useful):
    rng, feedback = random.Random(0), [{"turn": 18, "useful": useful}]
    judged = [
        build_conversation(f"g{n}", rng.choices(GARDEN, k=10), early_warning_feedback=feedback)
        for n in range(8)
    ]
    [warning] = predict_warnings(
        train_bundle(tmp_path, build_helpline_chats() + judged), GARDEN * 2
    )
    assert warning.raised == useful


def test_topic_that_calm_chats_also_pass_through_is_not_raised_by_default(tmp_path):
    # The debt messages straddle two blocks, so only a sliding window sees all ten together.
    texts = SCHOOL[:5] + DEBT[:5] * 2 + SCHOOL[:5]
    chats = build_helpline_chats() + [build_conversation(f"m{n}", texts) for n in range(10)]
    models = train_bundle(tmp_path, chats)
    assert (
        "| Whole calm chats ever raised | 0 of 24 |"
        in (models / "early_warning/README.md").read_text()
    )
    [warning] = predict_warnings(models, texts[:15])
    assert warning.score > 0.5
    assert not warning.raised


def write_public_sets(directory, real_before):
    """Posts in which debt leads to a disclosure, and real chats in which `real_before` does."""

    def list_seeker_texts(before):
        chats = build_helpline_chats(before=before)
        return [[turn["text"] for turn in item["turns"][::2]] for item in chats]

    def format_lines(rows):
        return "".join(json.dumps(row) + "\n" for row in rows)

    def build_esconv_row(texts):
        dialog = [{"speaker": "usr", "text": text} for text in texts]
        return {"dialog": dialog, "survey_score": {"seeker": {}}}

    def build_kokoro_row(texts):
        messages = ["死にたい" if text == THOUGHTS else text for text in texts]
        dialogue = [{"role": "client", "utterance": text, "time": None} for text in messages]
        return {"dialogue": dialogue, "review_by_client_en": {"score": 1, "counselor_id": 1}}

    posts = "".join(f"{'. '.join(texts)},0\n" for texts in list_seeker_texts(DEBT))
    files = {
        "psysuicide/valid.json": "[]",
        "cssrs_posts/posts.csv": f"content,severity\n{posts}",
        "esconv/train.jsonl.gz": format_lines(
            map(build_esconv_row, list_seeker_texts(real_before))
        ),
        "kokorochat/dialogues.jsonl.gz": format_lines(
            map(build_kokoro_row, list_seeker_texts(DEBT))
        ),
    }
    empty = (
        "sad/sentences.csv reddit_mental_health/posts.csv.gz counsel_chat/questions.csv "
        "counsel_chat/answers.csv.gz esconv/valid.jsonl.gz esconv/failed.jsonl.gz"
    )
    for name, text in (dict.fromkeys(empty.split(), "") | files).items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_bytes(
            (gzip.compress if name.endswith("gz") else bytes)(text.encode())
        )


def test_the_starter_is_on_only_while_it_holds_on_real_chats(tmp_path, analyzer):
    examples_directory, directory = tmp_path / "examples", tmp_path / "part"
    (examples_directory / "train/en").mkdir(parents=True)
    lines = ["# School", *(f"- | {text}" for text in SCHOOL[:5] * 2)]
    (examples_directory / "train/en/calm_chats.txt").write_text("\n".join(lines))
    for real_before, state in ((DEBT, "on"), (GARDEN[:1], "off")):
        write_public_sets(tmp_path, real_before)
        rebuild_starter(examples_directory, tmp_path, analyzer.turn_pipeline, directory)
        assert f"switched {state}." in (directory / "README.md").read_text()
        assert bool(EarlyWarningModel.load(directory).extractor) == (state == "on")
        assert bool(list(directory.glob("*.safetensors"))) == (state == "on")


def test_a_model_no_better_than_chance_is_switched_off(tmp_path, capsys):
    chats = build_helpline_chats(before=SCHOOL, count=40)
    for item in chats:
        for turn in item["turns"][::2]:
            turn["text"] = THOUGHTS if turn.get("disclosure") else " ".join(SCHOOL[:5])
    models = train_bundle(tmp_path, chats)
    [item] = analyze_sessions(models, SCHOOL)
    assert item.result.early_warning is None
    assert "switched off" in item.result.unavailable["early_warning"]
    assert not list((models / "early_warning").glob("*.safetensors"))
    capsys.readouterr()
    commands.evaluate_model(TranscriptLocation.parse(tmp_path / "chats.jsonl"), models=models)
    assert "Only the baselines are shown" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("chats", "message"),
    [
        ([], "too few examples"),
        (build_helpline_chats(count=4), "4 have ten seeker messages before it"),
        (build_helpline_chats()[::4], "0 have a block of ten that leads to none"),
        (
            [build_conversation("c", DEBT, early_warning_feedback=[{"turn": 3}])],
            "line 1: .* must be a list",
        ),
        (
            [build_conversation("c", DEBT, early_warning_feedback=[{"turn": 16, "useful": True}])],
            "turn 16",
        ),
        ([{"id": 1, "turns": [{"role": "bot", "text": "", "disclosure": True}]}], "a seeker's"),
    ],
)
def test_unusable_data_is_refused_and_the_old_model_stays(models, tmp_path, chats, message):
    version = Bundle.load(models).version
    with pytest.raises(WakefulError, match=message):
        commands.train_model(write_chats(tmp_path, chats), models)
    assert Bundle.load(models).version == version


@pytest.mark.parametrize("name", ["network.safetensors", "weights.safetensors", "model.json"])
def test_a_damaged_file_is_named(models, tmp_path, name):
    directory = shutil.copytree(models / "early_warning", tmp_path / "copy")
    (directory / name).write_bytes((directory / name).read_bytes()[:200])
    with pytest.raises(WakefulError, match=name):
        EarlyWarningModel.load(directory)
