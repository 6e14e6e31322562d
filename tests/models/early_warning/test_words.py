import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.core.records import MarkedTurn
from wakeful_models.early_warning.blocks import BlockType, Chat, build_chat, split_blocks
from wakeful_models.early_warning.words import extract_words, mask_contacts
from wakeful_models.text.chinese import Segmenter
from wakeful_models.training.early_warning.affinity import choose_words

OTHER, PRIOR, DISCLOSURE = BlockType.OTHER, BlockType.PRIOR, BlockType.DISCLOSURE


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter([])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't SLEEP, i can't", ["i", "can't", "sleep"]),
        ("e\u0301puise\u0301e", ["épuisée"]),
        ("我覺得壓力很大", ["我", "覺得", "壓力", "很大"]),
        ("人間関係がつらいです。消えたい", ["人間", "関係", "つらい", "です", "消えたい"]),
        ("ｽﾄﾚｽで眠れない", ["ストレス", "眠れない"]),
        ("รู้สึก", ["รู้สึ", "สึก"]),
        ("मैं थक गया", ["मैं", "थक", "गया"]),
    ],
)
def test_each_script_is_split_into_words(segmenter, text, words):
    assert extract_words(text, segmenter) == words


@pytest.mark.parametrize(
    "contact",
    [
        "+44 (0)20 7946 0000",
        "０９０－１２３４－５６７８",
        "一三八零零一三八零零零",
        "kim.lee@example.org",
        "@kimlee",
        "https://example.org/kim",
        "kim1999",
    ],
)
def test_contact_details_never_become_words(segmenter, contact):
    assert extract_words(f"reach {contact} please", segmenter) == ["reach", "please"]


@given(st.text(st.sampled_from("a1 @.-’死にたカーรู้\u0301\n😞")) | st.text())
def test_any_text_gives_a_bounded_list_of_clean_words(segmenter, text):
    words = extract_words(text * 40, segmenter)
    assert len(words) == len(set(words)) <= 50
    assert all(word and not any(c.isdecimal() or c.isspace() for c in word) for word in words)
    assert len(mask_contacts(text)) == len(text)


def test_a_word_needs_three_different_seekers():
    chats = {Chat(name, []): [["exam", "壓力"], ["kim"] * 9] for name in ("a", "a", "a", "b")}
    chats[Chat("c", [])] = [["exam", "压力"]]
    assert set(choose_words(chats, 10)) == {"exam", "壓力"}


def test_words_that_everyone_uses_rank_below_telling_ones():
    chats = {Chat(str(n), []): [["the", "debt"] if n < 4 else ["the"]] for n in range(12)}
    assert choose_words(chats, 1) == ["debt"]


@pytest.mark.parametrize(
    ("length", "disclosure", "types"),
    [
        (9, None, []),
        (29, None, [OTHER, OTHER]),
        (40, 9, [DISCLOSURE]),
        (11, 10, [PRIOR, DISCLOSURE]),
        (60, 29, [OTHER, PRIOR, DISCLOSURE]),
    ],
)
def test_blocks_are_typed_by_the_first_disclosure(length, disclosure, types):
    blocks = split_blocks(Chat("c", [str(n) for n in range(length)], disclosure))
    assert [kind for kind, _ in blocks] == types
    assert [block.texts[0] for _, block in blocks] == [str(10 * n) for n in range(len(types))]


def test_marks_and_feedback_count_only_what_the_seeker_wrote():
    rows = [("bot", "hi"), ("seeker", "a"), ("seeker", " "), ("counselor", "go on")]
    turns = [MarkedTurn(role=role, text=text) for role, text in [*rows, ("seeker", "b")]]
    turns += [MarkedTurn(role="seeker", text=text, disclosure=True) for text in "cd"]
    chat = build_chat("c", turns, feedback={3: False, 4: True})
    assert (chat.texts, chat.disclosure) == (["a", "b", "c", "d"], 2)
    assert chat.feedback == {1: False, 2: True}
