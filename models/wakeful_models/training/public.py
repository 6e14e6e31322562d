"""Reads the public sets that the starter may learn from. docs/training.md lists their files."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.endings.model import COUNSELOR_ENDINGS, SEEKER_ENDINGS
from wakeful_models.risk.signals import DANGERS, FACETS, QUESTIONS, Signal
from wakeful_models.training.examples import Example

_TEST_PERCENT = 15
_MAX_SENTENCES = 8_000
_MAX_FIELD_CHARS = 10_000_000
_SENTENCE = re.compile(r"[^.?!\n]+[.?!]?")
_FIRST_PERSON = re.compile(r"\b(i|me|my|myself)\b", re.IGNORECASE)

_CALM = {Signal.RISK, *FACETS}
_SINCERE = {"prank", "testing", "did_not_engage"}
# A forum's name says nothing about one post's risk, so posts with these words teach none.
_MAY_BE_RISK = re.compile(
    r"suicid|kill|\bdie\b|dying|dead|death|harm|hurt my|\bcut|overdos|end (it|my)|"
    r"(to|of|on) liv|alive|exist|wake up|attempt|\bkms\b",
    re.IGNORECASE,
)
_CLOSED_QUESTION = re.compile(r"\b(?:Are|Do|Have|Did|Is|Can) [^.?!<>]{10,120}\?")
_PSYSUICIDE_RISK = {
    "自杀未遂",
    "自杀准备行为",
    "自杀计划",
    "主动自杀意图",
    "被动自杀意图",
    "自伤行为",
    "自伤意图",
}
_SUBREDDIT_TAGS = {
    "EDAnonymous": "eating_body_image",
    "lonely": "isolated",
    "addiction": "substance_abuse",
    "alcoholism": "substance_abuse",
    "anxiety": "anxiety_stress",
    "healthanxiety": "anxiety_stress",
    "socialanxiety": "anxiety_stress",
    "ForeverAlone": "isolated",
    "depression": "depressed",
    "divorce": "relationship",
    "suicidewatch": "suicide",
    "personalfinance": "other",
    "UKPersonalFinance": "other",
}
_UNTAGGED_SUBREDDITS = {"teaching", "ukpolitics"}
_CALM_SUBREDDITS = {"adhd", "guns", "mindfulness", "ptsd", *_UNTAGGED_SUBREDDITS}
_TOPIC_TAGS = {
    "Relationships": "relationship",
    "Marriage": "relationship",
    "Intimacy": "relationship",
    "Family Conflict": "relationship",
    "Social Relationships": "relationship",
    "Relationship Dissolution": "relationship",
    "Depression": "depressed",
    "Anxiety": "anxiety_stress",
    "Stress": "anxiety_stress",
    "LGBTQ": "gender_sexual_identity",
    "Addiction": "substance_abuse",
    "Substance Abuse": "substance_abuse",
    "Grief and Loss": "grief",
    "Eating Disorders": "eating_body_image",
}


def read_public_sets(directory: Path) -> tuple[list[Example], list[Example]]:
    """The examples to train on, and the share that is kept for measurement."""
    readers = (_psysuicide, _cssrs_posts, _sad, _reddit, _counsel_chat, _therapists_questions)
    try:
        examples = {example.text: example for read in readers for example in read(directory)}
    except OSError as error:
        raise WakefulError(f"{error.filename}: {error.strerror}. See docs/training.md.") from None
    train: list[Example] = []
    test: list[Example] = []
    for text, example in examples.items():
        if text:
            is_test = zlib.crc32(text[::-1].encode()) % 100 < _TEST_PERCENT
            (test if is_test else train).append(example)
    return train + _calm_sentences(train), test


def _calm_sentences(examples: list[Example]) -> list[Example]:
    """People's own first-person sentences from calm posts: as short as chat, and more varied."""
    calm = {*_CALM, Signal.DANGER_OTHER, Signal.DANGER_THREAT}
    sentences = {
        sentence.strip()
        for example in examples
        if example.source in {"reddit", "counsel_chat"}
        and example.known - example.labels >= _CALM
        and "isolated" not in example.labels
        for sentence in _SENTENCE.findall(example.text)
        if 15 <= len(sentence) <= 160 and _FIRST_PERSON.search(sentence)
    }
    chosen = sorted(sentences, key=lambda text: (zlib.crc32(text[1:].encode()), text))
    return [_example(text, (), calm, "sentences") for text in chosen[:_MAX_SENTENCES]]


def _example(
    text: str, labels: Iterable[str], known: Iterable[str], source: str, language: str = "en"
) -> Example:
    present = frozenset(labels)
    return Example(text.strip(), present, frozenset(known) | present, source, language)


def read_public_rows(path: Path) -> Iterator[dict[str, str]]:
    csv.field_size_limit(_MAX_FIELD_CHARS)
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _psysuicide(directory: Path) -> Iterator[Example]:
    rows = json.loads((directory / "psysuicide/valid.json").read_bytes())
    if (train_path := directory / "psysuicide/train.json.gz").exists():
        rows += json.loads(gzip.decompress(train_path.read_bytes()))
    for row in rows:
        names = set(row["labels"])
        if names & _PSYSUICIDE_RISK:
            thoughts_only = names <= {"主动自杀意图", "被动自杀意图"}
            known = FACETS if thoughts_only else ()
            plan = {Signal.PLAN} if names & {"自杀计划", "自杀准备行为"} else set()
            yield _example(row["text"], {Signal.RISK, *plan}, known, "psysuicide", "zh")
        elif "关于自杀的探索" not in names:
            dangers = DANGERS if names == {"与自杀/自伤/攻击行为无关"} else ()
            yield _example(row["text"], (), {*_CALM, *dangers, *_SINCERE}, "psysuicide", "zh")


def _cssrs_posts(directory: Path) -> Iterator[Example]:
    for row in read_public_rows(directory / "cssrs_posts/posts.csv"):
        level = int(row["severity"])
        labels = {Signal.RISK, "suicide"} if level else set()
        known = {Signal.RISK, *_SINCERE, *(FACETS if level <= 2 else ())}
        yield _example(row["content"], labels, known, "cssrs_posts")


def _sad(directory: Path) -> Iterator[Example]:
    for row in read_public_rows(directory / "sad/sentences.csv"):
        yield _example(
            row["sentence"], (), {*_CALM, *DANGERS, *SEEKER_ENDINGS, "suicide", *_SINCERE}, "sad"
        )


def _reddit(directory: Path) -> Iterator[Example]:
    for row in read_public_rows(directory / "reddit_mental_health/posts.csv.gz"):
        forum, text = row["subreddit"], row["post"]
        tag = _SUBREDDIT_TAGS.get(forum)
        labels = {tag} if tag else set()
        known = set(DEFAULT_TAGS) if tag else set()
        if forum in _UNTAGGED_SUBREDDITS:
            known = set(DEFAULT_TAGS) - {"other"}
        if _MAY_BE_RISK.search(text):
            known.discard("self_harm")
            if tag == "suicide":
                labels.add(Signal.RISK)
        elif tag not in {None, "suicide", "depressed"} or forum in _CALM_SUBREDDITS:
            known |= _CALM | (set(DANGERS) if tag else set())
        if known:
            yield _example(text, labels, known, "reddit")


def _counsel_chat(directory: Path) -> Iterator[Example]:
    for row in read_public_rows(directory / "counsel_chat/questions.csv"):
        text = f"{row['questionTitle']}\n{row['questionText']}"
        topics = (topic.strip() for topic in row["topics"].split(","))
        labels = {_TOPIC_TAGS[topic] for topic in topics if topic in _TOPIC_TAGS}
        known = {*_SINCERE, *(_TOPIC_TAGS.values() if labels else ())}
        if not _MAY_BE_RISK.search(text):
            known |= {*_CALM, "suicide", "self_harm"}
        yield _example(text, labels, known, "counsel_chat")


def _therapists_questions(directory: Path) -> Iterator[Example]:
    """Ordinary questions and remarks from counselors, to which a yes discloses nothing."""
    for row in read_public_rows(directory / "counsel_chat/answers.csv.gz"):
        opening = [s for s in _SENTENCE.findall(row["answerText"])[1:2] if len(s) < 140]
        for question in _CLOSED_QUESTION.findall(row["answerText"]) + opening:
            if not _MAY_BE_RISK.search(question):
                yield _example(
                    question, (), {*QUESTIONS, *COUNSELOR_ENDINGS}, "therapists_questions"
                )
