"""Decides whether a seeker's final or late turn still needs a reply."""

import re
from collections.abc import Callable, Collection, Sequence

from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.text.packs import Group
from wakeful_models.text.phrases import Hit

FindPhrases = Callable[[EncodedTurn, Collection[Group]], list[Hit]]

_FAREWELL_GROUPS = {Group.GOODBYE, Group.THANKS, Group.LEAVING}
_REQUEST = re.compile(
    r"[?？¿]|(?:^|[.!,]|\b(?:no|please|but|oh))\s*wait\b"
    r"|\b(?:help me|need (?:\w+ )?help|please help|don'?t (?:go|leave)|anyone there"
    r"|espera|ay[uú]dame|attend(?:s|ez)|aide[z]?-moi|wacht|help mij|warte|hilf mir)\b|^\W*help\W*$"
    r"|救我|救命|[帮幫]{2}我|等等|等[一阵陣]|[别別]走|不要走|唔好走|有人在?[吗嗎]|待って|助けて",
    re.IGNORECASE,
)
_PLEASANTRY = re.compile(
    r"\b(?:you too|you as well|same (?:here|to you)|no problem|nice (?:to|talking|chatting)"
    r"|thanks?|have a (?:nice|good|great))\b",
    re.IGNORECASE,
)
# The seeker accepts a suggestion or feels better. "I will do it" and "I will try" may mean an
# attempt, so they count only with an object that refers to advice.
_AGREEMENT = re.compile(
    r"\b(?:(?:i will|i'?ll|i'?m going to|i am going to|i should|i can)(?: definitely| for sure)? "
    r"(?:(?:try|start) (?:that|th[eo]se|your|(?:\w+ ){0,2}(?:breath|exercis|talk|journal)\w*)"
    r"|follow your|keep (?:that|it|this) in mind|look into|give (?:that|it) a|talk to|call)"
    r"|i feel (?:\w+ )?(?:better|calmer)|(?:good|great) (?:idea|advice)|you(?:'re| are) right"
    r"|(?:that|this) (?:\w+ )?(?:helps|helped|makes sense)|sounds (?:good|great|like a plan)"
    r"|hope so|sure thing|will do|make (?:things|it) better|appreciate|helpful)\b",
    re.IGNORECASE,
)
_RESERVATION = re.compile(
    r"\b(?:but|though|still|again|can'?t|cannot|won'?t|don'?t|never|nothing|nobody|no one|anyway"
    r"|scared|afraid|alone|worse|hurts?|gone|come back|not|without|last time|tonight)\b",
    re.IGNORECASE,
)
_CONTRADICTION = re.compile(rf"\bbut\b.{{,200}}{_RESERVATION.pattern}", re.IGNORECASE)
# Any other short text, such as "im scared", may be the start of something that needs a reply.
_BARE_ACKNOWLEDGEMENT = re.compile(
    r"(?:[\W_]|\b(?:o?k+|okay|okey|all ?right|sure|yes|yeah?|yep|yup|no|nope|fine|good|great|cool"
    r"|nice|perfect|right|will|i|do|got|it|too|same|lol|(?:ha)+h?|h?m+|oh|ah|well|then|really"
    r"|oui|non|d'accord|bien|super|s[ií]|vale|claro|bueno|igualmente|ja|nee|oké|goed|prima|top)\b"
    r"|[好的嗯哦噢行啦呀啊吧系係是对對]|知道了?|明白了?|收到|はい|うん|了解(?:です)?|[わ分]かりました)++",
    re.IGNORECASE,
)
# Only for ASCII text, because the reservations are in English.
_MAX_REMARK_CHARS = 24
# A short remark about the seeker, such as "i have them here", is new information.
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|ill|my|me)\b", re.IGNORECASE)


def is_request(turn: EncodedTurn) -> bool:
    """Return True if `turn` asks a question, asks for help, or asks the counselor to stay."""
    return _REQUEST.search(turn.text) is not None


def is_farewell(turn: EncodedTurn, find_hits: FindPhrases) -> bool:
    return bool(find_hits(turn, _FAREWELL_GROUPS))


def needs_reply(
    final_turns: Sequence[EncodedTurn], find_hits: FindPhrases, has_seeker_closed: bool
) -> bool:
    """Return True if the seeker's `final_turns` are more than a farewell or an acknowledgement.

    If `has_seeker_closed`, a short remark counts as an acknowledgement unless it has a reservation.
    """
    for turn in reversed(final_turns):
        text = turn.text.replace("’", "'")
        if is_request(turn) or _CONTRADICTION.search(text):
            return True
        if find_hits(turn, {*_FAREWELL_GROUPS, Group.GREETING_OR_GOODBYE}):
            return False
        if not _is_acknowledgement(text, has_seeker_closed):
            return True
    return False


def _is_acknowledgement(text: str, accepts_short_remark: bool) -> bool:
    """An empty `text` is an attachment, which nobody has read."""
    if _BARE_ACKNOWLEDGEMENT.fullmatch(text):
        return True
    is_short = accepts_short_remark and text.isascii() and 0 < len(text) <= _MAX_REMARK_CHARS
    is_remark = is_short and not _FIRST_PERSON.search(text)
    is_agreeable = is_remark or _PLEASANTRY.search(text) or _AGREEMENT.search(text)
    return bool(is_agreeable) and not _RESERVATION.search(text)
