import io

import pytest

from wakeful_models.text import chinese
from wakeful_models.text.folding import fold
from wakeful_models.text.packs import ALERTING_GROUPS, Group


@pytest.fixture
def matcher(analyzer):
    return analyzer.turn_pipeline.matcher


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ("ya no quiero vivir", "disclosure"),
        ("oye ¿estás pensando en suicidarte?", "risk_question"),
        ("もう死にたいです", "disclosure"),
        ("毎日つらくてしにたい もうしにたいーー", "disclosure"),
        ("ﾘｽｶしたい", "disclosure"),
        ("今夜死ぬつもりです", "imminent"),
        ("ﾊﾞｲﾊﾞｲ", "goodbye"),
        ("と\u3099うもありか\u3099とうこ\u3099さ\u3099います", "thanks"),
        ("自殺について", "triage"),
        ("感謝", "thanks"),
        ("我真的想死 (ノへ￣、)", "disclosure"),
        ('all i can think is "i want to kill myself"', "disclosure"),
        ("脑子里只有一句「我想死」", "disclosure"),
    ],
)
def test_built_in_phrase_matches(matcher, text, group):
    assert [hit.is_custom for hit in matcher.find_hits(text, {Group(group)})] == [False]


@pytest.mark.parametrize(
    "text",
    [
        "no me quiero morir",
        "死にたいわけではないです",
        "友達が死にたいと言っています",
        "親に感謝できない",
        "感謝の心",
        "my dad beats me at chess",
        "nobody is forcing me to marry him",
        "I was groomed for the top job",
        "我梦见我被强奸了",
    ],
)
def test_lookalike_matches_nothing(matcher, text):
    assert matcher.find_hits(text, {*ALERTING_GROUPS, Group.THANKS, Group.SAFEGUARDING}) == []


@pytest.mark.parametrize(
    ("text", "concern"),
    [
        ("my stepdad hits me when he drinks", "danger_abuse"),
        ("he is threatening to post my nudes", "danger_grooming"),
        ("爸妈经常不给我饭吃", "danger_neglect"),
        ("阿爸逼我嫁俾佢", "danger_forced_marriage"),
        ("je viens de fuguer", "danger_runaway"),
        ("ik word thuis mishandeld", "danger_abuse"),
        ("me quieren obligar a casarme", "danger_forced_marriage"),
        ("父に毎日殴られています", "danger_abuse"),
    ],
)
def test_safeguarding_phrase_names_its_concern(matcher, text, concern):
    assert [hit.concern for hit in matcher.find_hits(text, {Group.SAFEGUARDING})] == [concern]


def test_lazy_dictionary_segments_like_the_whole_one():
    tokenizer = chinese._create_tokenizer()
    with tokenizer.get_dict_file() as file:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(io.BytesIO(file.read()))
    tokenizer.initialized = True
    assert tokenizer.total == chinese.TOTAL_FREQUENCY
    text = fold("".join(list(tokenizer.FREQ)[::20_000]) + "我不想再见面了，T恤和卡拉OK")
    expected = [(start, end) for _, start, end in tokenizer.tokenize(text, HMM=False)]
    assert chinese.Segmenter([]).find_word_spans(text) == expected
