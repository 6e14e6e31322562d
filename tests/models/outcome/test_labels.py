import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.processes import ROOT
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.evaluation.metrics import compute_auroc
from wakeful_models.training.outcome.labels import read_outcomes
from wakeful_models.training.outcome.starter import read_written
from wakeful_models.transcripts.source import Source, SourceRecord

ENOUGH = [{"improved": True}, {"improved": False}] * 10
TURNS = [{"role": "bot", "text": "Safe?", "phase": " Triage"}, {"role": "seeker", "text": "hi"}]


def read_labels(labels, **options):
    lines = [
        SourceRecord(f"line {number}", Conversation(id=number, turns=TURNS, labels=item))
        for number, item in enumerate(labels, 1)
    ]
    return read_outcomes(Source("chats", lambda: iter(lines)), **options)


def build_survey(before, after):
    return {"survey": {"before": before, "after": after}}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (build_survey([4, 4], [5, 2]), [True]),
        (build_survey([4, 4], [5, 3]), [False]),
        (build_survey([4, 4], [5, 5]), [False]),
        (build_survey([0.1, 0.2], [0.3, 0]), [False]),
        (build_survey(7, 3), [True]),
        (build_survey([1, 1], [1, 2]), []),
        (build_survey([1, 1], [0, 1]), [True]),
        (build_survey([0, 0], [0, 0]), []),
        (build_survey([4, 4], [2, None]), []),
        ({"survey": {"before": [4]}}, []),
        ({"improved": 0}, [False]),
        (None, []),
    ],
)
def test_improved_is_a_strictly_lower_sum_from_a_start_that_could_improve(labels, expected):
    assert read_labels([*ENOUGH, labels]).improved[20:] == expected


def test_lowest_answer_can_be_given_and_left_out_starts_are_counted():
    labels = [*ENOUGH, build_survey([1, 1], [1, 1])]
    assert read_labels(labels).notes == ["Left out, as every answer before the chat was 1: 1."]
    assert read_labels(labels, lowest_answer=0).improved[20:] == [False]
    with pytest.raises(WakefulError, match="Lower --lowest-answer"):
        read_labels(labels, lowest_answer=2)


def test_triage_is_left_out():
    assert [turn.text for turn in read_labels(ENOUGH).conversations[0].turns] == ["hi"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (ENOUGH[:19], "too few examples"),
        ([{"improved": True}] * 30, "Both classes"),
        ([*ENOUGH, {"improved": "no"}], "line 21: labels.improved must be true or false"),
        ([*ENOUGH, build_survey([4, 4], [2])], "line 21: labels.survey has 2 answers before and 1"),
        ([*ENOUGH, build_survey([4], ["often"])], "line 21: labels.survey.after holds something"),
        (
            [*ENOUGH, build_survey([float("nan")], [1])],
            "line 21: labels.survey.before holds something",
        ),
        ([*ENOUGH, {"survey": {"pre": [4], "post": [2]}}], "needs `before` and `after`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_labels_get_a_clear_error(labels, expected):
    with pytest.raises(WakefulError, match=expected):
        read_labels(labels)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["before", "after"]), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["improved", "survey"]), JSON))
def test_any_label_is_read_or_refused_by_line(labels):
    try:
        outcome = read_labels([*ENOUGH, labels]).improved[20:]
    except WakefulError as error:
        outcome = str(error)[:8]
    assert outcome in ([], [True], [False], "line 21:")


def test_written_examples_cover_five_languages_and_do_not_follow_length():
    data = read_written(ROOT / "models/examples/outcome")
    languages = [conversation.id.partition("/")[0] for conversation in data.conversations]
    assert set(zip(languages, data.improved, strict=True)) == {
        (language, improved)
        for language in ("en", "zh", "yue", "fr", "nl")
        for improved in (True, False)
    }
    turn_counts = np.array([len(conversation.turns) for conversation in data.conversations])
    assert 0.3 < compute_auroc(np.array(data.improved), turn_counts) < 0.7
