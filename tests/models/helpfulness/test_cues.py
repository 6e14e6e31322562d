import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.yaml_files import read_yaml_mapping
from wakeful_models.helpfulness.categories import CATEGORIES
from wakeful_models.helpfulness.cues import CueExtractor
from wakeful_models.helpfulness.lexicon import Lexicon
from wakeful_models.helpfulness.speech import Exchange, Speech, split_into_words
from wakeful_models.helpfulness.styles import STYLES
from wakeful_models.text.folding import fold
from wakeful_models.training.helpfulness.word_lists import (
    LISTS_DIRECTORY,
    read_dic,
    read_word_lists,
)

TOPICS = {
    "symptoms": {"low": "sad hopeless 难过", "fear": "afraid panic", "sleep": "insomnia"},
    "factors": {"work": "job boss", "family": "mother 妈妈"},
}
DIC = "%\n1\tposemo\n2\tanx\n3\tweather\n%\nsunny\t1\t3\nrain*\t3\nrainbow*\t1\nsort of\t2\n"


@pytest.fixture(scope="module")
def extractor():
    return CueExtractor(read_word_lists(), TOPICS)


@pytest.fixture(scope="module")
def cues(extractor, segmenter):
    def read(*texts):
        sides = (
            Speech(fold(text), split_into_words(fold(text), segmenter), 1, None) for text in texts
        )
        return dict(
            zip(
                (c.name for c in extractor.cues),
                extractor.extract_cues(Exchange(*sides)),
                strict=True,
            )
        )

    return read


@pytest.fixture
def write_dictionary(tmp_path):
    def write(content, name="ours.dic"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def match_categories(lexicon, *words):
    return {name for name, n in zip(lexicon.categories, lexicon.count(words), strict=True) if n}


def test_rates_are_percentages_of_each_speakers_words(cues):
    values = cues("I’m worried. My mother worries!", "You are not alone")
    assert values["seeker.word_count"] == 5
    assert values["seeker.words_per_sentence"] == 2.5
    assert values["seeker.i"] == values["seeker.anxiety"] == values["seeker.affect"] == 40
    assert values["seeker.family"] == values["seeker.exclamation"] == 20
    assert values["counselor.you"] == values["counselor.negation"] == 25
    assert values["counselor.anxiety"] == 0


@pytest.mark.parametrize(
    "text", ["我很难过，妈妈不理我。", "我很難過，媽媽不理我。", "我好唔開心，阿媽唔理我。"]
)
def test_chinese_is_counted_in_either_script_and_in_cantonese(cues, text):
    values = cues(text, "ok")
    assert values["seeker.i"] == pytest.approx(2 * values["seeker.sadness"])
    assert values["seeker.sadness"] == values["seeker.family"] == values["seeker.comma"] > 0


def test_phrase_takes_the_place_of_its_words(extractor, segmenter):
    assert match_categories(extractor.lexicon, "passed", "away") == {"death"}
    unhappy = match_categories(extractor.lexicon, *split_into_words("不开心", segmenter))
    assert unhappy == {"sadness", "negative_emotion", "affect"}


def test_topic_consistency_is_the_jaccard_of_the_topics_mentioned(cues):
    values = cues("sad and afraid about my job", "hopeless, with insomnia, under that boss")
    assert values["synchrony.symptoms_consistency"] == pytest.approx(1 / 3)
    assert values["synchrony.factors_consistency"] == 1


def test_style_matching_is_the_mean_of_nine_matches(cues):
    # Articles are 50% against 25%, and negations 0% against 25%. The other seven agree.
    values = cues("the dog", "the dog cries nope")
    expected = (7 + (1 - 25 / 75.0001) + (1 - 25 / 25.0001)) / 9
    assert values["synchrony.style_matching"] == pytest.approx(expected)


def test_emotional_similarity_is_the_cosine_of_the_emotion_rates(cues):
    # Both have affect and negative emotion. One has sadness, and the other anger.
    assert cues("sad", "angry")["synchrony.emotional_similarity"] == pytest.approx(2 / 3)
    assert cues("sad", "table")["synchrony.emotional_similarity"] == 0


@given(st.text(), st.text(alphabet="我不开心唔系 kindof'_*?.\n"))
def test_any_text_gives_finite_cues_and_bounded_synchrony(cues, first, second):
    values = cues(f"a {first}", f"b {second}")
    assert np.isfinite(list(values.values())).all()
    assert all(0 <= x <= 1 for name, x in values.items() if name.startswith("synchrony"))


def test_lists_and_styles_name_only_what_is_counted(extractor):
    for name in ("en.yml", "zh.yml"):
        assert set(read_yaml_mapping(LISTS_DIRECTORY / name)) <= set(CATEGORIES)
    assert all(read_word_lists().values())
    assert set().union(*STYLES.values()) <= {cue.name for cue in extractor.cues}


def test_dictionary_replaces_our_categories_only_for_its_own_script(write_dictionary):
    lexicon = Lexicon(read_word_lists([write_dictionary(DIC)]))
    assert match_categories(lexicon, "sunny") == {"positive_emotion", "weather"}
    assert "positive_emotion" not in match_categories(lexicon, "happy")
    assert "positive_emotion" in match_categories(lexicon, "开心")
    assert "sadness" in match_categories(lexicon, "sad")
    assert "anxiety" in match_categories(lexicon, "sort", "of")


def test_longest_stem_of_a_dictionary_wins(write_dictionary):
    lexicon = Lexicon(read_word_lists([write_dictionary(DIC)]))
    assert match_categories(lexicon, "raining") == {"weather"}
    assert match_categories(lexicon, "rainbows") == {"positive_emotion"}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + DIC.replace("\n", "\r\n"),
        DIC.replace("\t", "  "),
        DIC.replace("\n", "\t\t\n\n"),
        DIC.replace("1\tposemo", "\t01\tPosEmo (Positive Emotions)").replace("sunny", "Sunny"),
        DIC.replace("sunny\t1\t3", "sunny\t(02 3)2/1\t<of>2/3") + ":)\t1\n(2) like*\t1\n",
    ],
)
def test_dictionary_reads_the_same_however_it_was_saved(write_dictionary, saved):
    assert read_dic(write_dictionary(saved)) == read_dic(write_dictionary(DIC, "clean.dic"))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("word,category\n", "not a LIWC dictionary"),
        ("%\nposemo\n%\n", "line 2: expected a number"),
        (DIC + "snow\t9\n", "line 10: expected a word"),
        (DIC + "snow\n", "line 10: expected a word"),
        ("%\n1\tposemo\n%\n", "no words"),
        ("%\n1\tposemo\n%\n开心\t1\n".encode("gbk"), "Save it as UTF-8"),
    ],
)
def test_bad_dictionary_is_refused_with_its_cause(write_dictionary, content, problem):
    with pytest.raises(WakefulError, match=problem):
        read_dic(write_dictionary(content))


@given(st.text(alphabet="12 \t\n%*()/<>ab'-开²"))
def test_any_dictionary_is_read_or_refused_clearly(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "any.dic"
    path.write_text("%\n1\ta\n2\tb\n%\n" + body, "utf-8")
    try:
        entries = read_dic(path)
    except WakefulError:
        return
    assert all(entry.split() == [entry] and names <= {"a", "b"} for entry, names in entries.items())
