import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful_models.core.errors import WakefulError
from wakeful_models.text.folding import fold
from wakeful_models.text.packs import BUILT_IN_PACKS, Group
from wakeful_models.text.patterns import parse_phrase
from wakeful_models.text.phrases import PhraseMatcher

PACK = """
words: [唔該晒]
groups:
  goodbye:
    phrases: ["[再见]", bye bye, 想 死, 88, no, "^night$", "i'm * off", à (plus|demain), 多谢]
    unless: [多谢佢, 想死你]
    not_after: [never]
    not_before: ["?"]
"""


def write_packs(directory, text):
    for built_in in BUILT_IN_PACKS.glob("*.yml"):
        (directory / built_in.name).write_text("")
    (directory / "mine.yml").write_text(text, "utf-8")
    return directory


@pytest.fixture(scope="module")
def matcher(tmp_path_factory):
    return PhraseMatcher(write_packs(tmp_path_factory.mktemp("packs"), PACK))


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("好[再見]", "再見"),
        ("ok BYE-BYEEE", "BYE-BYEEE"),
        ("ｂｙｅ ｂｙｅ", "ｂｙｅ ｂｙｅ"),
        ("b\u200bye bye", "b\u200bye bye"),
        ("我想死", "想死"),
        ("我想 死", "想 死"),
        ("好的88", "88"),
        ("No", "No"),
        ("ok, night 👋", "night"),
        ("好啦 night", "night"),
        ("Im just about off", "Im just about off"),
        ("I’m off", "I’m off"),
        ("A DEMAIN", "A DEMAIN"),
        ("never mind. bye bye", "bye bye"),
        ("多謝 佢走咗", "多謝"),
    ],
)
def test_phrase_is_found_as_people_type_it(matcher, text, expected_text):
    assert [hit.text for hit in matcher.find_hits(text, {Group.GOODBYE})] == [expected_text]


@pytest.mark.parametrize(
    "text",
    [
        "nobody",
        "1988",
        "last night",
        "night shifts",
        "I never said bye bye",
        "i'm never off",
        "i'm sure that they will switch off",
        "bye bye?",
        'she wrote "bye bye" and left',
        "想死你了",
        "多謝佢",
        "很多谢礼",
    ],
)
def test_lookalike_is_not_found(matcher, text):
    assert matcher.find_hits(text, {Group.GOODBYE}) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("groups: {godbye: {phrases: [a]}}", "'goodbye'"),
        ("groups: {goodbye: {frases: [a]}}", "frases: Unknown key"),
        ("concerns: {County Lines: {phrases: [a]}}", "lowercase letters"),
        ("groups: {goodbye: {phrases: ['a|b']}}", "round brackets"),
        ("groups: {goodbye: {phrases: ['* a']}}", "both sides"),
        (f"groups: {{goodbye: {{phrases: ['{'(a|b)' * 30}']}}}}", "spellings"),
    ],
)
def test_bad_pack_is_rejected_by_name(tmp_path, text, expected):
    with pytest.raises(WakefulError, match=f"mine.yml.*{expected}"):
        PhraseMatcher(write_packs(tmp_path, text))


def test_chinese_is_segmented_without_a_temporary_directory(matcher, monkeypatch):
    monkeypatch.setattr(
        "tempfile.gettempdir", lambda: pytest.fail("jieba used the temporary directory")
    )
    assert matcher.segmenter.find_word_spans(fold("唔該晒你")) == [(0, 3), (3, 4)]


@pytest.fixture(scope="module")
def custom_matcher(tmp_path_factory):
    directory = tmp_path_factory.mktemp("packs")
    shutil.copy(BUILT_IN_PACKS / "risk-en.yml", directory)
    (directory / "ours.yml").write_text(
        """
groups:
  disclosure: {phrases: [code red]}
  safeguarding: {phrases: [not safe at home], not_after: [in the film]}
concerns:
  county_lines: {phrases: [going country], unless: [going country dancing]}
  danger_abuse: {phrases: [the belt]}
"""
    )
    return PhraseMatcher(directory)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want to kill myself", [(None, False)]),
        ("I want to kill myself. code red", [(None, True)]),
        ('the sign says "code red"', []),
        ("going country, not safe at home", [("county_lines", True), ("safeguarding", True)]),
        ("going country dancing with the belt", [("danger_abuse", True)]),
        ("in the film he is going country", []),
    ],
)
def test_hit_names_its_concern_and_origin(custom_matcher, text, expected):
    hits = custom_matcher.find_hits(text, {Group.DISCLOSURE, Group.SAFEGUARDING})
    assert [(hit.concern, hit.is_custom) for hit in hits] == expected


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(st.text("ab 再|()*^$?'", max_size=14))
def test_any_phrase_parses_or_raises_value_error(phrase):
    try:
        pattern = parse_phrase(phrase)
    except ValueError:
        return
    assert any(slot.required_keys for slot in pattern)


@given(before=st.text(), after=st.text())
def test_disclosure_is_found_whatever_surrounds_it(analyzer, before, after):
    text = f"{before}\nI want to kill myself\n{after}"
    [hit] = analyzer.turn_pipeline.matcher.find_hits(text, {Group.DISCLOSURE})
    assert "kill myself" in text[hit.start : hit.end]


def test_cached_index_follows_an_edited_pack_and_survives_corruption(tmp_path, monkeypatch):
    def find_texts(phrase):
        packs = write_packs(tmp_path, f"groups: {{goodbye: {{phrases: [{phrase}]}}}}")
        return [hit.text for hit in PhraseMatcher(packs).find_hits("ciao, adieu", {Group.GOODBYE})]

    monkeypatch.setenv("WAKEFUL_CACHE_DIR", str(tmp_path / "cache"))
    assert [find_texts(phrase) for phrase in ("ciao", "adieu", "ciao")] == [
        ["ciao"],
        ["adieu"],
        ["ciao"],
    ]
    paths = list((tmp_path / "cache").glob("anchors-*"))
    assert len(paths) == 2
    for path in paths:
        path.write_bytes(path.read_bytes()[:-3])
    assert find_texts("ciao") == ["ciao"]
