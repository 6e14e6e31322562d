"""Display names for enum values and tags, and HTML language tags."""

import re

_DISPLAY_NAMES = {
    "imminent": "Imminent",
    "elevated": "Elevated",
    "not_assessed": "Not assessed",
    "no_signal": "No signal",
    "attempt": "Attempt under way",
    "risk": "Suicidal thoughts or self-harm",
    "danger_other": "Someone else is at risk",
    "danger_abuse": "Abuse",
    "danger_threat": "Threat of violence",
    "left_waiting": "Waiting for a reply",
    "gone_silent": "Gone silent",
    "follow_up_overdue": "Follow-up overdue",
    "danger_grooming": "Grooming",
    "danger_neglect": "Neglect",
    "danger_runaway": "Running away",
    "danger_forced_marriage": "Forced marriage",
    "unanswered": "Never answered",
    "late_message": "Wrote after the close",
    "too_long": "Message too long to assess: read it",
    "premature": "Left early",
    "abuse_emotional": "Abuse, emotional",
    "abuse_physical": "Abuse, physical",
    "abuse_sexual": "Abuse, sexual",
    "anxiety_stress": "Anxiety or stress",
    "eating_body_image": "Eating or body image",
    "gender_sexual_identity": "Gender or sexual identity",
    "self_harm": "Self-harm",
}
_HAN_CHARACTER = re.compile("[\u3400-\u9fff]")


def get_display_name(term: str) -> str:
    return _DISPLAY_NAMES.get(term) or term[:1].upper() + term[1:].replace("_", " ")


def get_html_lang(text: str, session_language: str | None) -> str:
    """Return the `lang` attribute for `text`, which selects Han glyphs; "" if unknown."""
    if _HAN_CHARACTER.search(text):
        return {"yue": "zh-HK", "ja": "ja"}.get(session_language or "", "zh")
    return "" if session_language in {None, "zh", "yue", "ja"} else str(session_language)
