import json
from dataclasses import replace

import numpy as np
import pytest

from support.helpline import START
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.cli import outcome as commands
from wakeful.settings.root import Settings
from wakeful_models.core.arrays import sigmoid
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.encoder.spec import EncoderSpec
from wakeful_models.evaluation.metrics import compute_auroc
from wakeful_models.outcome.message import read_messages
from wakeful_models.training.outcome import networks
from wakeful_models.training.outcome.comparisons import COMPARISONS
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.triplets import draw_triplets, tune_on_triplets
from wakeful_models.training.outcome.truncated import build_truncated_comparisons


@pytest.fixture(autouse=True)
def shared_encoder(monkeypatch, analyzer):
    turn_pipeline = analyzer.turn_pipeline
    monkeypatch.setattr(
        "wakeful_models.pipeline.turn_pipeline.Encoder", lambda _: turn_pipeline.encoder
    )
    monkeypatch.setattr(
        "wakeful_models.pipeline.turn_pipeline.PhraseMatcher", lambda _: turn_pipeline.matcher
    )


def compute_logits(model, sessions):
    return np.array(
        [model.compute_logit(model.build_state(read_messages(t).values())) for t in sessions]
    )


def test_questionnaires_train_a_bundle_that_predicts_and_is_evaluated(
    build_chats, save_chats, tmp_path, capsys, monkeypatch
):
    written = build_chats(32)
    for chat in written:
        after = [2, 3] if chat["labels"]["improved"] else [4, 4]
        chat["labels"] = {"survey": {"before": [4, 4], "after": after}}
    written[0]["labels"]["survey"]["before"] = [1, 1]
    written[1]["turns"] = written[1]["turns"][:1]
    commands.train_model(save_chats(written), tmp_path / "ours")

    card = (tmp_path / "ours/outcome/README.md").read_text()
    assert all(part in card for part in ("30 conversations", "was 1: 1.", "never wrote: 1."))
    trained = Analyzer(Settings(models=tmp_path / "ours"))
    new = [Conversation(**chat) for chat in build_chats(2, seed=1)]
    better, worse = (analysis.result.outcome for analysis in analyze_conversations(trained, new))
    assert better.improved_probability > 0.5 > worse.improved_probability
    assert not better.starter

    # That the comparisons learn is tested below, on one split instead of five.
    monkeypatch.setattr(networks, "_MIN_STEPS", 1)
    capsys.readouterr()
    commands.evaluate_model(
        save_chats(build_chats(20, seed=1)), models=tmp_path / "ours", as_json=True
    )
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert [row["system"] for row in rows[:8]] == ["wakeful", "retrained", *COMPARISONS]
    assert rows[0]["metrics"]["auroc"]["value"] == rows[0]["metrics"]["f1"]["value"] == 1


def test_conversations_without_a_counselor_get_a_clear_error(build_chats, save_chats, tmp_path):
    written = [chat | {"turns": chat["turns"][:1]} for chat in build_chats(20)]
    with pytest.raises(WakefulError, match="text from both sides"):
        commands.train_model(save_chats(written), tmp_path / "ours")


@pytest.mark.parametrize("name", [name for name in COMPARISONS if name != "length alone"])
def test_each_comparison_learns(sample, name):
    train, test = sample.take(np.arange(48)), sample.take(np.arange(48, 60))
    assert compute_auroc(test.improved, COMPARISONS[name](train, test.sessions)) > 0.8


@pytest.mark.parametrize("kind", [networks.WeightedAverage, networks.Lstm, networks.Transformer])
def test_padding_does_not_change_a_score(sample, kind, monkeypatch):
    monkeypatch.setattr(networks, "_MIN_STEPS", 1)
    network, whole = networks.fit_network(kind, sample), sample.sessions[0]
    short = replace(whole, speakers=whole.speakers[:4], vectors=whole.vectors[:4])
    alone, padded = (
        networks.predict_logits(network, sessions)[0] for sessions in ([short], [short, whole])
    )
    assert padded == pytest.approx(alone, abs=1e-4)


def test_slow_replies_are_learnt_where_only_timing_differs(build_chats, build_sample, encode_chats):
    def build_timed_chats(count):
        written = build_chats(count, improved=lambda _: True)
        for chat in written:
            chat["labels"]["improved"] = quick = chat["id"] % 2 == 0
            for index, turn in enumerate(chat["turns"]):
                turn["at"] = START + index * (20 if quick else 400)
        return written

    model = fit_outcome(build_sample(build_timed_chats(40)), "any").model
    quick, slow = encode_chats(build_timed_chats(2))
    untimed = [replace(turn, at=None) for turn in quick]
    assert list(np.argsort(compute_logits(model, [slow, untimed, quick]))) == [0, 1, 2]


def test_probabilities_keep_the_real_share_of_improved_sessions(sample, unseen):
    by_chance = np.random.default_rng(0).permutation(np.arange(60) < 48)
    model = fit_outcome(replace(sample, improved=by_chance), "any").model
    assert sigmoid(compute_logits(model, unseen)).mean() == pytest.approx(0.8, abs=0.08)


def test_a_counselor_is_never_on_both_sides_of_a_fold(sample):
    named = replace(sample, counselors=[str(row // 4) for row in range(60)])
    assert all(not set(train // 4) & set(test // 4) for train, test in named.split_folds())


def test_truncated_encoders_read_only_their_own_end(analyzer, sample, monkeypatch):
    monkeypatch.setattr("wakeful_models.training.outcome.truncated._MAX_TOKENS", 8)
    middle = " and so on" * 5
    texts = [f"{first}{middle} {last}" for first, last in ("ab", "ac", "db")]
    test = [replace(sample.sessions[0], text=text) for text in texts]
    compare, train = build_truncated_comparisons(analyzer.bundle.encoder), sample.take(np.arange(4))
    plain, other_end, other_start = compare["encoder, end cut"](train, test)
    assert other_end == pytest.approx(plain) != other_start
    plain, other_end, other_start = compare["encoder, start cut"](train, test)
    assert other_start == pytest.approx(plain) != other_end


def test_triplets_pair_a_message_with_its_reply_and_a_strangers():
    def chat(name):
        turns = [("bot", "hello"), ("seeker", f"{name} asks"), ("counselor", f"{name} is answered")]
        return Conversation(id=name, turns=[{"role": role, "text": text} for role, text in turns])

    triplets = draw_triplets([chat(name) for name in "abcdef"])
    assert all(a[0] == reply[0] != other[0] and "answered" in other for a, reply, other in triplets)
    with pytest.raises(WakefulError, match="no differing replies"):
        draw_triplets([chat("a")])


def test_triplet_tuning_lowers_its_loss_and_makes_a_new_encoder(analyzer, tmp_path, monkeypatch):
    monkeypatch.setattr("wakeful_models.training.outcome.triplets._BATCH_TRIPLETS", 1)
    old, triplet = analyzer.bundle.encoder, ("I lost my job", "Go on.", "Work matters.")
    losses = tune_on_triplets(old, [triplet] * 3, tmp_path)
    new = EncoderSpec(tmp_path)
    assert losses[-1] < losses[0]
    assert new.fingerprint != old.fingerprint
    assert np.dot(new.metadata.probe, old.metadata.probe) > 0.9


def test_tuning_needs_the_public_sets_and_spares_an_existing_bundle(
    build_chats, save_chats, tmp_path
):
    file = save_chats(build_chats(20))
    with pytest.raises(WakefulError, match="--tune-encoder and --public together"):
        commands.train_model(file, tmp_path / "ours", tune_encoder=True)
    with pytest.raises(WakefulError, match="new or empty directory"):
        commands.train_model(file, tmp_path, tune_encoder=True, public=tmp_path)
