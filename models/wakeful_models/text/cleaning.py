"""Removes markup, invisible characters and quoted counselor text before risk scoring."""

import dataclasses
import html
import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Protocol

from wakeful_models.text.quotations import is_counselor_speech, is_excerpt

# Soft hyphens, zero-width and directional characters, and combining strike-through.
_INVISIBLE = re.compile(
    "[\u00ad\u0332-\u0338\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+"
)
# Attributes must have values, so that "<i want to die>" is not parsed as a tag.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*+"""
_INLINE_TAG = re.compile(
    rf"</?(?:[abius]|em|strong|span|font|mark|small|su[bp]|code|del|o:p){_ATTRIBUTES}\s*/?>", re.I
)
_BLOCK_TAG = re.compile(
    rf"</?(?:p|div|[bh]r|li|[uo]l|blockquote|pre|h\d|table|t[rd]|t?body|html){_ATTRIBUTES}\s*/?>",
    re.I,
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_EMPHASIS = re.compile(
    r"(?<![a-zA-Z0-9*_])([*_~`]{1,3})([^\s*_~`][^\n*_~`]{0,300})\1(?![a-zA-Z0-9])"
)
_BLOCK_QUOTATION = re.compile(r"(?:^[ \t]*>.*\n?)++", re.M)
_QUOTE_MARKER = re.compile(r"^[ \t]*>[> ]*", re.M)
_QUOTATION = re.compile(r'^[ \t]*>[> ]*(.+)$|“([^“”]+)”|"([^"]+)"|«([^«»]+)»|「([^「」]+)」', re.M)
# Phones that lack reactions receive them as text: a verb or an emoji, then the quoted message.
_TAPBACK = re.compile(r'(?P<reaction>[^“"«「\n]{1,30})[“"«「](?P<quoted>.+)[”"»」]\s*', re.S)
_AFFIRMATIVE_REACTION = re.compile(
    r"(liked|loved|emphasi[sz]ed|a aimé|a adoré|vond|le gustó|le encantó|[赞讚]了?|喜[欢歡]了?"
    r"|(reacted )?(👍|❤|💯)\W*( to)?)\s*",
    re.I,
)
_OTHER_REACTION = re.compile(
    r"(disliked|laughed at|questioned|removed an? [\w ]+ from|(reacted )?[^\w\s]{1,8}( to)?)\s*",
    re.I,
)
EARLIER_REACTION_FORMAT = "(reacted to an earlier message with {})"
"""The text of a reaction that does not answer the latest turn. The Rasa plugin has a copy."""
_EARLIER_REACTION = re.compile(
    r"\A{}\W{{1,12}}{}\Z".format(*map(re.escape, EARLIER_REACTION_FORMAT.split("{}"))), re.I
)


class _Span(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@dataclasses.dataclass(frozen=True, slots=True)
class CleanText:
    text: str
    offsets: Sequence[int]
    """The index in the original text of each character."""

    def map_span[T: _Span](self, item: T) -> T:
        """Return a copy of `item` whose `start` and `end` index the original text."""
        if item.start >= item.end:
            return item
        start, end = self.offsets[item.start], self.offsets[item.end - 1] + 1
        return dataclasses.replace(item, start=start, end=end)

    def substitute(
        self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]
    ) -> CleanText:
        parts: list[str] = []
        offsets: list[int] = []
        position = 0
        for match in pattern.finditer(self.text):
            start, replacement = match.start(), replace(match)
            first = start + max(match[0].find(replacement), 0)
            parts += (self.text[position:start], replacement)
            offsets += self.offsets[position:start]
            offsets += self.offsets[first : first + len(replacement)]
            position = match.end()
        if not parts:
            return self
        return CleanText(
            "".join(parts) + self.text[position:], [*offsets, *self.offsets[position:]]
        )


def clean_text(text: str, counselor_texts: Sequence[str] = ()) -> CleanText:
    """`counselor_texts` are the recent counselor and bot turns, cleaned, oldest first."""
    clean = (
        CleanText(text, range(len(text)))
        .substitute(_EARLIER_REACTION, lambda _: "")
        .substitute(_INLINE_TAG, lambda _: "")
        .substitute(_BLOCK_TAG, lambda _: "\n")
        .substitute(_ENTITY, lambda match: html.unescape(match[0]).replace("\xa0", " "))
        .substitute(_INVISIBLE, lambda _: "")
        .substitute(_EMPHASIS, lambda match: match[2])
    )
    if not counselor_texts:
        return clean
    tapback = _TAPBACK.fullmatch(clean.text)
    if tapback and is_excerpt(tapback["quoted"], counselor_texts):
        if _AFFIRMATIVE_REACTION.fullmatch(tapback["reaction"]):
            # A reaction is an answer only if it quotes the latest turn, and that is a question.
            is_question = bool({"?", "？"} & set(counselor_texts[-1]))
            is_answer = is_question and is_excerpt(tapback["quoted"], counselor_texts[-1:])
            return clean.substitute(_TAPBACK, lambda _: "👍" if is_answer else "")
        if _OTHER_REACTION.fullmatch(tapback["reaction"]):
            return clean.substitute(_TAPBACK, lambda match: match["reaction"])

    def remove_speech(match: re.Match[str], quotation: str) -> str:
        return "" if is_counselor_speech(quotation, counselor_texts) else match[0]

    # Blocks first, because mail clients wrap a quoted sentence over several lines.
    return clean.substitute(
        _BLOCK_QUOTATION, lambda match: remove_speech(match, _QUOTE_MARKER.sub("", match[0]))
    ).substitute(_QUOTATION, lambda match: remove_speech(match, match[match.lastindex or 0]))
