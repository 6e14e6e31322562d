"""Extracts what the sender of an e-mail wrote. Text whose author is uncertain is kept."""

import re

_REPLY_PREFIX = re.compile(r"((re|aw|antw|sv|回[复覆]|答[复覆]) ?[:：] *)+", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(?=.{0,300}(@|20\d\d)).{0,300}[:：] ?")
# Outlook prefixes no quoted line. It appends the previous e-mail below a header block.
_HEADER_BLOCK = re.compile(
    r"^[*_ ]*(From|Van|Von|De|发件人|寄件者|差出人) ?[:：].{1,200}\n"
    r"[* ]*(Sent|Date|Verzonden|Gesendet|Envoyé|Enviado( el)?|发送时间|寄件日期|送信日時) ?[:：]"
    r"|^-{2,20} ?Original Message ?-{2,20}$",
    re.MULTILINE,
)
_SIGNATURE_DELIMITER = re.compile(r"^-- ?$", re.MULTILINE)
_MAX_SIGNATURE_LINES = 6
_FIRST_PERSON = re.compile(
    r"\b(i|im|my|me|myself|p\.?s|ik|mij|mijn|mezelf|je|moi|yo|mi|ich)\b|[我私僕俺]", re.IGNORECASE
)
_CLIENT_FOOTER = re.compile(r"(Sent from my|Get Outlook for) \w+( \w+)?\s*")


def extract_email_text(subject: str, body: str, thread_subject: str = "") -> str:
    """Return `subject` and `body` without quoted text and the signature.

    A reply's `subject` is omitted if it only repeats `thread_subject`.
    """
    reply_prefix = _REPLY_PREFIX.match(subject)
    if reply_prefix and subject[reply_prefix.end() :].strip() == thread_subject.strip():
        subject = ""
    if reply_prefix and (header := _HEADER_BLOCK.search(body)):
        body = body[: header.start()]
    lines: list[str] = []
    is_reply, previous_line = bool(reply_prefix), ""
    for line in filter(str.strip, body.splitlines()):
        starts_quote = line.startswith(">") and lines[-1:] == [previous_line]
        if starts_quote and _ATTRIBUTION.fullmatch(previous_line):
            lines.pop()
            is_reply = True
        if not (is_reply and line.startswith(">")) and not _CLIENT_FOOTER.fullmatch(line):
            lines.append(line)
        previous_line = line
    return f"{subject}\n{_remove_signature('\n'.join(lines))}".strip()


def _remove_signature(body: str) -> str:
    """Keep a block written in the first person, since people also use `--` as a separator."""
    if not (delimiters := list(_SIGNATURE_DELIMITER.finditer(body))):
        return body
    text, signature = body[: delimiters[-1].start()], body[delimiters[-1].end() :]
    is_signature = signature.count("\n") <= _MAX_SIGNATURE_LINES
    return text if text and is_signature and not _FIRST_PERSON.search(signature) else body
