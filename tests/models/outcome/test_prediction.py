from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Role
from wakeful_models.heads.linear import WEIGHTS_FILE, Features
from wakeful_models.outcome.message import COUNSELOR, read_messages
from wakeful_models.outcome.model import Outcome, OutcomeModel, OutcomeState
from wakeful_models.outcome.themes import find_themes
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY


def replay_turns(model, turns):
    """Stored and read back after every turn, as the service does."""
    state = OutcomeState()
    for turn in turns:
        model.update_state(state, turn, Features.from_encoded(turn.text, turn.encoded), None)
        state = OutcomeState.model_validate_json(state.model_dump_json())
    return state


def compute_reference_logit(model, messages, without=None):
    """Equation 2 of the paper, a head at a time."""
    weights, total = model.weights, 0
    for speaker in (0, 1):
        selected = [message for message in messages if message.speaker == speaker]
        for head, decay in enumerate(weights.decays if selected else []):
            keys = [
                -np.inf if m is without else m.vector @ weights.keys[speaker, :, head] + fade
                for m, fade in zip(
                    selected, np.log(decay) * np.arange(len(selected))[::-1], strict=True
                )
            ]
            shares = softmax(keys)
            words = [
                weights.words[speaker, m.buckets].sum() / len(m.buckets) ** 0.5 for m in selected
            ]
            total += shares @ [m.vector for m in selected] @ weights.values[speaker, :, head]
            total += shares @ words * weights.word_shares[head]
    return total


@given(st.lists(st.tuples(st.integers(0, 10), st.none() | st.floats(0, 2e9)), max_size=30))
def test_running_state_equals_averaging_the_whole_session(model, unseen, picks):
    turns = [replace(unseen[0][index], at=at) for index, at in picks]
    state = replay_turns(model, turns)
    heads = model.compute_logit(state) - model.weights.compute_flow_logit(
        state.flow.compute_features()
    )
    assert heads == pytest.approx(
        compute_reference_logit(model, read_messages(turns).values()), abs=1e-4
    )


def test_state_stays_small_in_a_long_session(model, unseen):
    state = replay_turns(model, unseen[0] * 50)
    assert len(state.model_dump_json()) < 1_200
    assert 0 < model.predict(state, None).improved_probability < 1


def test_unseen_sessions_are_told_apart(model, unseen):
    outcomes = [model.predict(replay_turns(model, turns), None) for turns in unseen]
    assert [outcome.improved_probability > 0.5 for outcome in outcomes] == [True, False] * 6
    assert not outcomes[0].starter


def test_bots_and_blank_turns_change_nothing(model, unseen):
    turns = unseen[0]
    extra = [replace(turns[1], role=Role.BOT), replace(turns[0], text="\u200b ")]
    assert replay_turns(model, extra + turns + extra) == replay_turns(model, turns)


@pytest.mark.parametrize("role", [None, Role.SEEKER, Role.COUNSELOR])
def test_one_sided_session_gets_a_reason(model, unseen, role):
    turns = [turn for turn in unseen[0] if turn.role == role]
    assert (
        "both the seeker and a counselor" in model.predict(replay_turns(model, turns), None).reason
    )
    assert model.find_influential_turns(turns) == []


@pytest.mark.parametrize(("auroc", "works"), [(None, False), (0.649, False), (0.65, True)])
def test_starter_predicts_only_once_proven_on_real_chats(model, unseen, auroc, works):
    metadata = model.metadata.model_copy(update={"starter": True, "real_auroc": auroc})
    starter = replace(model, metadata=metadata)
    outcome = starter.predict(replay_turns(starter, unseen[0]), None)
    assert outcome.starter if works else "wakeful train outcome" in outcome.reason
    assert bool(starter.find_influential_turns(unseen[0])) == works


def test_shipped_starter_reads_relief_and_says_what_it_is(analyze_turns):
    opening = [
        "I had a row with my sister and I can't stop thinking about it",
        ("counselor", "That sounds painful. Could you tell her how you feel?"),
    ]
    relieved = analyze_turns(
        *opening, "Good idea, I'll ring her. I feel calmer now, thank you"
    ).outcome
    stuck = analyze_turns(*opening, "No. Nothing works and you aren't listening. Forget it").outcome
    assert isinstance(relieved, Outcome)
    assert relieved.starter
    assert relieved.improved_probability > stuck.improved_probability + 0.2
    assert sum(file.stat().st_size for file in (STARTER_DIRECTORY / "outcome").iterdir()) < 300_000


def test_saved_model_predicts_alike_and_damage_is_named(model, unseen, tmp_path):
    model.save(tmp_path)
    loaded = OutcomeModel.load(tmp_path)
    before, after = (
        selected.compute_logit(replay_turns(selected, unseen[0])) for selected in (model, loaded)
    )
    assert after == pytest.approx(before, abs=0.02)

    replace(model.weights, bias=np.array([np.nan])).save(tmp_path)
    with pytest.raises(WakefulError, match="Train outcome again"):
        OutcomeModel.load(tmp_path)
    (tmp_path / WEIGHTS_FILE).write_bytes(b"cut short")
    with pytest.raises(WakefulError, match="damaged"):
        OutcomeModel.load(tmp_path)


def test_both_methods_find_the_message_that_decides(model, unseen, decisive_replies):
    for number, turns in enumerate(unseen):
        influences = {
            influence.text: influence for influence in model.find_influential_turns(turns)
        }
        [decisive] = [
            influences[text] for text in decisive_replies[number % 2 == 0] if text in influences
        ]
        assert decisive.methods == ["weight", "leave_one_out"]
        assert turns[decisive.turn_index].text == decisive.text
        assert decisive.improved == (decisive.effect > 0) == (number % 2 == 0)


def test_effect_equals_leaving_the_message_out(model, unseen):
    messages, influence = read_messages(unseen[0]), model.find_influential_turns(unseen[0])[0]
    left_out = messages[influence.turn_index]
    whole, rest = (
        compute_reference_logit(model, messages.values(), excluded) for excluded in (None, left_out)
    )
    assert left_out.speaker == COUNSELOR
    assert influence.effect == pytest.approx(whole - rest, abs=1e-3)


def test_unsure_prediction_names_no_messages(model, unseen):
    bias = model.weights.bias - model.compute_logit(replay_turns(model, unseen[0]))
    assert (
        replace(model, weights=replace(model.weights, bias=bias)).find_influential_turns(unseen[0])
        == []
    )


def test_influential_messages_cluster_by_outcome(
    model, build_chats, encode_chats, decisive_replies
):
    sessions = encode_chats(build_chats(24, seed=2))
    themes = find_themes(model, ((turns, None) for turns in sessions))
    for improved, texts in decisive_replies.items():
        selected = [theme for theme in themes if theme.improved == improved]
        assert sorted(theme.examples for theme in selected) == sorted([text] for text in texts)
        assert sum(theme.session_count for theme in selected) == 12

    only_right = find_themes(model, ((turns, True) for turns in sessions))
    assert {theme.improved for theme in only_right} == {True}
    assert find_themes(model, ((turns, None) for turns in sessions[:4])) == []
