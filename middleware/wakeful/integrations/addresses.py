"""Normalizes phone numbers and e-mail addresses, as desks store them or staff type them."""

import re
import unicodedata

_PHONE_NUMBER = re.compile(r"(?:whatsapp:|tel:)?(?:\+|00)?([\d ().\u2010-\u2015-]{7,25})")
_EMAIL_ADDRESS = re.compile(r"(?:mailto:|[^<>@]*<)?([^\s<>@]+@[^\s<>@]+)>?")
# Copying a number from a phone or a web page adds directional marks.
_FORMAT_CHARS = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069]")


def normalize_address(text: str) -> str | None:
    """Return `text` as an E.164 number or a lowercase e-mail address, or None if it is neither."""
    text = unicodedata.normalize("NFKC", _FORMAT_CHARS.sub("", text)).strip().lower()
    if match := _PHONE_NUMBER.fullmatch(text):
        digits = re.sub(r"\(0\)|\D", "", match[1])
        return f"+{digits}" if digits else None
    return match[1] if (match := _EMAIL_ADDRESS.fullmatch(text)) else None
