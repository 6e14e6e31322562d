"""Formats languages, channels, times and helpfulness cues for the report."""

import math
from collections.abc import Sequence
from datetime import date

from wakeful.schemas.display_names import get_display_name

_LANGUAGES = {
    "en": "English",
    "zh": "Mandarin",
    "yue": "Cantonese",
    "fr": "French",
    "nl": "Dutch",
    "ar": "Arabic",
    "de": "German",
    "es": "Spanish",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "pt": "Portuguese",
}
_CHANNELS = {"sms": "SMS", "whatsapp": "WhatsApp"}
_CUES = {
    "word_count": "number of words",
    "sentence_count": "number of sentences",
    "turn_count": "number of messages",
    "words_per_sentence": "length of sentences",
    "words_per_turn": "length of messages",
    "long_words": "long words",
    "period": "full stops",
    "comma": "commas",
    "colon": "colons",
    "question_mark": "question marks",
    "exclamation": "exclamation marks",
    "dash": "dashes",
    "quote": "quotation marks",
    "parenthesis": "brackets",
    "other_mark": "other punctuation",
    "i": "“I” and “me”",
    "we": "“we” and “us”",
    "you": "“you”",
    "she_he": "“she” and “he”",
    "they": "“they”",
    "function": "small linking words",
    "affect": "words for feelings",
    "assent": "words of agreement",
    "cognition": "words about thinking",
    "discrepancy": "“should” and “could”",
    "humans": "words for people",
    "relativity": "words of time and place",
    "meaning": "what was said, overall",
    "wording": "choice of words, overall",
    "symptoms_consistency": "naming the same symptoms",
    "factors_consistency": "naming the same life topics",
    "style_matching": "writing in the same style",
    "emotional_similarity": "naming the same feelings",
}


def format_group(kind: str, name: str) -> str:
    return (
        _LANGUAGES.get(name, name)
        if kind == "language"
        else _CHANNELS.get(name) or get_display_name(name)
    )


def format_cue(cue: str) -> str:
    source, _, label = cue.partition(".")
    kind, _, topic = label.partition("_")
    if label in _CUES:
        description = _CUES[label]
    elif kind in {"symptoms", "factors"}:
        description = f"the topic “{topic}”"
    else:
        description = f"{label.removeprefix('liwc_').replace('_', ' ')} words"
    return f"{'Both' if source == 'synchrony' else get_display_name(source)}: {description}"


def format_duration(seconds: float) -> str:
    """Round up, because the text follows the word "within"."""
    for unit, length, limit in (("s", 1, 120), ("min", 60, 120), ("hours", 3_600, 48)):
        if seconds < limit * length:
            return f"{math.ceil(seconds / length)} {unit}"
    return f"{math.ceil(seconds / 86_400)} days"


def format_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def format_period(first: date, last: date) -> str:
    return " to ".join(dict.fromkeys(map(format_date, (first, last))))


def join_names(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]
