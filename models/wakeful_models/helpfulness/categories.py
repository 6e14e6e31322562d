"""The word categories: each one's type in the paper, its parent, and what LIWC calls it."""

from typing import NamedTuple

STYLISTIC = "stylistic"


class Category(NamedTuple):
    type: str
    parent: str | None
    liwc_names: tuple[str, ...]


def _define_group(category_type: str, parent: str | None, /, **members: str) -> dict[str, Category]:
    return {
        name: Category(category_type, parent, tuple(liwc.split())) for name, liwc in members.items()
    }


# fmt: off
CATEGORIES = {
    **_define_group(
        STYLISTIC, None, function="funct", verb="", number="", interrogative="interrog",
        comparison="compare", multifunction="multifun",
    ),
    **_define_group(
        STYLISTIC, "function", pronoun="", article="specart", preposition="prep preps",
        postposition="prepend", auxiliary_verb="auxverb", adverb="", conjunction="conj",
        negation="negate", quantifier="quant", classifier="quanunit", particle="",
    ),
    **_define_group(STYLISTIC, "pronoun", personal_pronoun="ppron", impersonal_pronoun="ipron"),
    **_define_group(STYLISTIC, "personal_pronoun", i="", we="", you="", she_he="shehe", they=""),
    **_define_group("affective", None, affect=""),
    **_define_group("affective", "affect", positive_emotion="posemo", negative_emotion="negemo"),
    **_define_group("affective", "positive_emotion", love=""),
    **_define_group("affective", "negative_emotion", anxiety="anx", anger="", sadness="sad"),
    **_define_group("social", None, social=""),
    **_define_group("social", "social", family="", friend="", humans=""),
    **_define_group("cognitive", None, cognition="cogmech cogproc"),
    **_define_group(
        "cognitive", "cognition", insight="", cause="", discrepancy="discrep", tentative="tentat",
        certainty="certain", inhibition="inhib", inclusion="incl inclusive",
        exclusion="excl exclusive differ",
    ),
    **_define_group("perceptual", None, perception="percept"),
    **_define_group("perceptual", "perception", see="", hear="", feel=""),
    **_define_group("biological", None, biology="bio"),
    **_define_group("biological", "biology", body="", health="", sexual="", eating="ingest"),
    **_define_group("drives", None, drives=""),
    **_define_group(
        "drives", "drives", affiliation="", achievement="achieve achiev", power="", reward="",
        risk="",
    ),
    **_define_group(
        "time_orientation", None, past="focuspast pastm", present="focuspresent presentm",
        future="focusfuture futurem", tense_marker="tensem",
    ),
    **_define_group("relativity", None, relativity="relativ"),
    **_define_group("relativity", "relativity", motion="", space="", time=""),
    **_define_group(
        "personal_concerns", None, work="", leisure="", home="", money="", religion="relig",
        death="", psychology="",
    ),
    **_define_group("informal", None, informal=""),
    **_define_group(
        "informal", "informal", swear="", netspeak="", assent="", nonfluency="nonfl nonflu",
        filler="",
    ),
}

STYLE_MATCHED = (
    "preposition", "auxiliary_verb", "adverb", "conjunction", "article", "quantifier", "negation",
    "personal_pronoun", "impersonal_pronoun",
)
EMOTIONS = ("affect", "positive_emotion", "negative_emotion", "anxiety", "anger", "sadness", "love")
# fmt: on


def list_ancestors(name: str) -> list[str]:
    parent = CATEGORIES[name].parent
    return [name, *list_ancestors(parent)] if parent else [name]
