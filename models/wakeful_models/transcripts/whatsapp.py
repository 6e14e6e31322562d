"""Reads the `.txt` file of WhatsApp's "Export chat", as Android and iOS write it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Role
from wakeful_models.transcripts.dates import DateParser
from wakeful_models.transcripts.json_files import MAX_VALUE_CHARS
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.roles import RoleParser
from wakeful_models.transcripts.sessions import TurnFields, build_session_records
from wakeful_models.transcripts.source import SourceRecord
from wakeful_models.transcripts.whatsapp_text import is_system_notice, strip_placeholders

_AM = r"a\.?\s?m\.?|上午|凌晨|清晨|早上|半夜|午夜|午前|in the morning|de la (?:mañana|madrugada)"
_PM = r"p\.?\s?m\.?|下午|中午|傍晚|午後|in the afternoon|in the evening|de la tarde|del mediodía"
_NIGHT = "晚上|at night|de la noche"
_PERIOD = f"{_AM}|{_PM}|{_NIGHT}"
# Android: `1/20/27, 9:02 PM - Sam: hello`. iOS: `[20/01/2027, 21:02:03] Sam: hello`.
_HEADER = re.compile(
    r"[\s\u200e\u200f\ufeff]*(?P<bracket>\[)?"
    r"(?P<date>\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4})日?,?\s(?:à\s)?"
    rf"(?:(?P<prefix>{_PERIOD})\s?)?"
    r"(?P<hour>\d\d?)(?:[:.]|\sh\s)(?P<minute>\d\d)(?:(?:[:.]|\smin\s)(?P<second>\d\d)(?:\ss)?)?"
    rf"(?:\s?(?P<suffix>{_PERIOD}))?(?(bracket)\]|\s[-–])\s"
    r"(?:(?P<sender>[^:：\n]{1,100}?)\s?[:：]\s?)?(?P<text>.*)",
    re.IGNORECASE,
)
_TWO_DIGIT_YEAR = re.compile(r"^(\d\d?\D\d\d?\D)(?=\d\d$)")
_DETECTION_CHARS = 4_096


@dataclass
class _Message:
    location: str
    header: re.Match[str]
    timestamp: str
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip()


def is_whatsapp_export(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="replace") as file:
        return any(map(_HEADER.fullmatch, file.read(_DETECTION_CHARS).split("\n")))


def read_whatsapp_records(
    path: Path, layout: Layout, idle_seconds: float
) -> Iterator[SourceRecord]:
    """Yield the chat's sessions. Raise WakefulError if a role or the date order is ambiguous."""
    messages, date_parser = _read_messages(path, layout), DateParser(layout)
    for message in messages:
        date_parser.observe_sample(message.timestamp, message.location)
    date_parser.infer_date_order()
    roles = _assign_roles(messages, RoleParser(layout.roles))
    turns: list[TurnFields] = []
    for message in messages:
        previous_at = turns[-1]["at"] if turns else None
        try:
            at = date_parser.parse_datetime(message.timestamp, previous_at)
        except ValueError as error:
            raise WakefulError(f"{message.location}: {error}.") from None
        sender = message.header["sender"]
        if sender is None and previous_at and (at < previous_at or "\n" in message.text):
            # WhatsApp's notices are one line, in order. This is a dated line within a message.
            turns[-1]["text"] += f"\n{message.text}"
        elif role := roles.get(sender) if not is_system_notice(message.text) else None:
            text, unread_count = strip_placeholders(message.text)
            fields = {"role": role, "text": text, "at": at, "unread_count": unread_count}
            turns.append(fields | {"channel": "whatsapp"})
    # iOS calls every export `_chat.txt`, in an archive named after the chat.
    thread_id = path.absolute().parent.name if path.stem == "_chat" else path.stem
    yield from build_session_records(str(path), thread_id, turns, idle_seconds, 1)


def _read_messages(path: Path, layout: Layout) -> list[_Message]:
    try:
        with path.open(encoding="utf-8") as file:
            content = unicodedata.normalize("NFC", file.read(MAX_VALUE_CHARS + 1))
            is_too_long = bool(file.read(1))
    except UnicodeError:
        raise WakefulError(f"{path}: not UTF-8. Use the file as WhatsApp exported it.") from None
    if is_too_long:
        raise WakefulError(f"{path}: over 20 million characters. Split the file.")
    messages: list[_Message] = []
    for number, line in enumerate(content.split("\n"), 1):
        header = _HEADER.fullmatch(line)
        # A header in the other platform's format was pasted into a message.
        if header and (not messages or header["bracket"] == messages[0].header["bracket"]):
            timestamp = _format_timestamp(header, layout)
            messages.append(_Message(f"{path}, line {number}", header, timestamp, [header["text"]]))
        elif messages:
            messages[-1].lines.append(line)
    return messages


def _format_timestamp(header: re.Match[str], layout: Layout) -> str:
    date, hour = header["date"], int(header["hour"])
    if layout.date_order != "year_first":
        # The locales that put the year first write four digits.
        date = _TWO_DIGIT_YEAR.sub(r"\g<1>20", date)
    if (period := header["prefix"] or header["suffix"]) and hour <= 12:
        is_night = re.fullmatch(_NIGHT, period) and 5 < hour < 12
        is_late_morning = period == "中午" and hour == 11
        is_pm = is_night or (re.fullmatch(_PM, period, re.IGNORECASE) and not is_late_morning)
        hour = hour % 12 + 12 * bool(is_pm)
    return f"{date} {hour:02}:{header['minute']}:{header['second'] or '00'}"


def _assign_roles(messages: list[_Message], role_parser: RoleParser) -> dict[str, Role | None]:
    """Return each sender's role. One unknown sender beside a counselor is the seeker."""
    roles: dict[str, Role | None] = {}
    unknown_locations: dict[str, str] = {}
    for message in messages:
        if (sender := message.header["sender"]) and not is_system_notice(message.text):
            if role_parser.is_known(sender):
                roles[sender] = role_parser.parse_role(sender)
            else:
                unknown_locations.setdefault(sender, message.location)
    if len(unknown_locations) == 1 and Role.SEEKER not in roles.values():
        # With no other sender, nobody replied. Scoring the turns is the safe reading.
        return roles | dict.fromkeys(unknown_locations, Role.SEEKER)
    if unknown_locations:
        # The names are omitted: they may be phone numbers.
        raise WakefulError(
            f"{next(iter(unknown_locations.values()))}: the sender's role is unknown "
            f"(unknown senders: {len(unknown_locations)}). Add the names that your helpline writes "
            "under to transcripts.roles in the settings, such as {Helpline: counselor}."
        )
    return roles
