"""Separates what a person wrote from the placeholders in a WhatsApp export, in any locale."""

import re

LEFT_TO_RIGHT_MARK = "\u200e"

_FILE_NAME = r"[^<>\n]{1,200}\.[a-z0-9]{3,4}"
_MEDIA = (
    "media|médias?|multimedia|fichier|archivo|image|imagen|afbeelding|vid[eéí]o|audio|sticker|gif"
    "|document|documento|contact card|visitekaartje|fiche contact|tarjeta de contacto"
)
_OMITTED = "omitted|weggelaten|omise?|absente?|manquante?|retiré|omitid[oa]"
_CJK_MEDIA = "[圖图照影视視音語贴貼文聯联画動連ビスドメg]"
_CJK_OMITTED = "已被?(?:略去|省略|忽略)|は含まれていません|を省略"
_PLACEHOLDER = re.compile(
    rf"<?(?:{_MEDIA})\s(?:{_OMITTED})>?|<?{_CJK_MEDIA}[\w ]{{1,9}}(?:{_CJK_OMITTED})>?"
    r"|<已?[省忽]略\w{1,8}>|<メディアなし>"
    # An export that includes the media, from iOS and from Android.
    rf"|<[\w ]{{1,20}}\s?[:：]\s?{_FILE_NAME}\s?>"
    rf"|{_FILE_NAME} \((?:file attached|bestand bijgevoegd|fichier joint|archivo adjunto"
    r"|\w{0,4}(?:附|添付)\w{0,6})\)"
    r"|null|(?:this message was|you) deleted(?: this message)?|dit bericht is verwijderd"
    r"|ce message a été supprimé|se eliminó este mensaje"
    r"|(?:此|这条|這則)(?:消息|訊息)已被?[删刪]除|このメッセージは削除されました",
    re.IGNORECASE,
)
_UNKNOWN_PLACEHOLDER = re.compile(r"<[^<>\n]{3,80}>")
_EDIT_MARK = re.compile(
    r"<[^<>\n]{0,30}(?:edited|bewerkt|modifié|editó|editado|编辑|編輯|編集)[^<>\n]{0,30}>$"
)
_SYSTEM_NOTICE = re.compile(
    "end-to-end|bout en bout|extremo a extremo|端到端|端對端|エンドツーエンド"
    "|security code|beveiligingscode|code de sécurité|código de seguridad|安全[码碼]|安全代码"
    "|セキュリティコード|is a contact|is een contact|est un contact|es un contacto"
)
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def is_system_notice(text: str) -> bool:
    """iOS writes notices under the contact's name, after a left-to-right mark."""
    return (
        text.startswith(LEFT_TO_RIGHT_MARK)
        and "\n" not in text
        and bool(_SYSTEM_NOTICE.search(text))
    )


def strip_placeholders(text: str) -> tuple[str, int]:
    """Return `text` without known placeholders, and the number of parts that cannot be read.

    An unknown placeholder is counted but also kept, in case a person wrote it.
    """
    lines, unread_count = [], 0
    for line in _EDIT_MARK.sub("", text).split("\n"):
        # iOS puts a placeholder after the caption, on the same line.
        for index, part in enumerate(line.split(LEFT_TO_RIGHT_MARK)):
            if not (part := _DIRECTION_MARKS.sub("", part).strip()):
                continue
            is_known = bool(_PLACEHOLDER.fullmatch(" ".join(part.split()).rstrip(".。")))
            unread_count += bool(is_known or index or _UNKNOWN_PLACEHOLDER.fullmatch(part))
            if not is_known:
                lines.append(part)
    return "\n".join(lines), unread_count
