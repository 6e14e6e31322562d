"""Redacts identifiers that match a regular expression. docs/privacy.md lists the limits."""

import re

# Every quantifier is bounded, so that matching takes linear time.
_NAME = r"[A-ZÀ-Þ][^\W\d_]{1,30}(?:[ -][A-ZÀ-Þ][^\W\d_]{1,30}){0,2}"
_STREETS = "street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|crescent|court|terrace"
_PATTERNS = {
    "email": r"[A-Za-z0-9À-ÿ._%+-]{1,64} ?[@＠] ?[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,5}",
    "link": r"(?i:https?://|www\.)[!-~]{1,2000}",
    "handle": r"(?<![A-Za-z0-9])@[A-Za-z0-9_.]{2,40}",
    "id": r"(?<![A-Za-z0-9])(?:[A-Z]{1,2}\d{6} ?[(（][\dA][)）]|\d{17}[\dXx]"
    r"|[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D])",
    "number": r"[+＋(（]{0,2}\d(?:[ .\-‐–－/()（）\u00a0]{0,3}\d){6,40}",
    "address": rf"(?i:\b\d{{1,5}}[a-z]?,? (?:[a-z']{{2,20}} ){{1,3}}(?:{_STREETS})\b)"
    r"|(?i:\b\d{1,5},? (?:rue|avenue|boulevard|chemin|allée|impasse) [^,.\n]{2,30})"
    r"|(?i:\b[a-z]{2,30}(?:straat|laan|weg|plein|gracht|kade) \d{1,5}[a-z]?)"
    r"|[一-鿿]{2,6}[路街道巷] ?\d{1,5} ?[号號]",
    "postcode": r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2})\b",
}
_IDENTIFIER = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_INTRODUCTION = re.compile(
    r"(\b(?i:my name is|my name['’]?s|je m['’]appelle|mon nom est|ik heet|mijn naam is"
    r"|me llamo|mi nombre es) )"
    rf"(?:{_NAME}|[^\W\d_]{{2,30}})"
    rf"|(\b(?i:call me|i['’]?m|i am|this is) ){_NAME}"
    r"|(我(?:的名字[是叫]|個名[係叫]|叫做|叫(?![你他她佢了咗])))[一-鿿]{2,3}"
    r"|(名前は)[一-鿿ァ-ヺーぁ-ゖ]{1,8}?(?=です|と申します|といいます|と言います)"
)


def scrub(text: str) -> str:
    text = _IDENTIFIER.sub(lambda match: f"[{match.lastgroup}]", text)
    return _INTRODUCTION.sub(lambda match: f"{match[match.lastindex or 0]}[name]", text)
