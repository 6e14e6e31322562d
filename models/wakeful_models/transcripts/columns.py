"""Maps a table's column headings to fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from wakeful_models.transcripts.layout import Label, Layout, MessageColumn
from wakeful_models.transcripts.names import normalize_name, normalize_names

# Tiers of decreasing confidence, after the field's name. Two matches in one tier are an error.
_ALIASES = {
    "conversation_id": (
        "conversation conv_id conversation_sid conversation_number gesprek gesprek_id "
        "对话id 對話id 会话id 會話id",
        "chat_id session_id thread_id dialog_id dialogue_id transcript_id chat_number",
        "ticket_id case_id case_number chat session thread",
        "id",
    ),
    "role": (
        "sender_type sender_role author_type author_role speaker_role actor_type user_type",
        "speaker actor participant rol 角色",
        "direction",
        "sender author from who afzender auteur 发送者 發送者",
    ),
    "text": (
        "message_text message_body message_content tekst texte",
        "message body content utterance msg bericht 内容 內容 消息 訊息",
    ),
    "at": (
        "timestamp sent_at date_time message_time message_timestamp date_sent time_sent tijdstip",
        "created_at time tijd heure 时间 時間",
        "created sent",
    ),
    "date": ("message_date datum 日期",),
    "order": ("turn_number turn_index message_number message_index", "turn sequence seq"),
    "attachment": ("attachments attachment_url attachment_count media_url num_media has_media",),
    "risk": ("risk_label risk_level suicide_risk",),
    "tags": ("tag issues issue issue_tags topics topic",),
    "helpfulness": ("helpful helped",),
    "recommend": ("would_recommend",),
    "person": ("person_id texter_id visitor_id seeker_id",),
    "language": ("lang taal langue",),
}
_TIERS = {
    field: [normalize_names(names) for names in (field, *_ALIASES.get(field, ()))]
    for field in (*get_args(MessageColumn), *get_args(Label))
}
_MULTI_COLUMN_FIELDS = {"tags", "before", "after"}
_REMARK = re.compile(r"[(\[（][^)\]）]*[)\]）]")

Columns = dict[str, list[int]]


@dataclass(frozen=True)
class TableSchema:
    """A table type's allowed fields, required fields and configured headings."""

    fields: tuple[str, ...]
    required: tuple[str, ...]
    mapped: Mapping[Any, list[str]]
    setting: str
    label_columns: Mapping[Any, list[str]] | None = None
    """Headings of labels that may be in this table, or only in the table given with --labels."""

    def find_missing_fields(self, header: Sequence[str]) -> list[str]:
        return [field for field in self.required if not self._find_candidates(field, header)]

    def find_columns(self, header: Sequence[str]) -> Columns:
        keys = set(map(normalize_name, header))
        labels = {
            field: names
            for field, names in (self.label_columns or {}).items()
            if field not in {*self.required, *self.mapped}
            and (not names or not keys.isdisjoint(map(normalize_name, names)))
        }
        TableSchema(tuple(labels), (), labels, "transcripts.label_columns")._match_fields(header)
        columns = replace(self, mapped={**labels, **self.mapped})._match_fields(header)
        if missing := [field for field in self.required if field not in columns]:
            raise ValueError(f"transcripts.label_columns names the column for {missing[0]}")
        return columns

    def _match_fields(self, header: Sequence[str]) -> Columns:
        columns = {field: self._find_candidates(field, header) for field in self.fields}
        if not {"before", "after"} & self.mapped.keys():
            columns |= _find_survey_columns(header)
        for field, indices in columns.items():
            if len(indices) < len(self.mapped.get(field, ())):
                raise ValueError(f"{self.describe_field(field)} is not there. Check its spelling")
            if len(indices) > 1 and field not in _MULTI_COLUMN_FIELDS:
                names = " and ".join(repr(header[index]) for index in indices)
                raise ValueError(
                    f"The columns {names} could each be {field}. "
                    f"Name one in {self.setting}.{field} in the settings"
                )
        return {field: indices for field, indices in columns.items() if indices}

    def describe_field(self, field: str) -> str:
        if names := self.mapped.get(field):
            return f"The column {' or '.join(map(repr, names))} ({self.setting}.{field})"
        return f"A column for {field}"

    def _find_candidates(self, field: str, header: Sequence[str]) -> list[int]:
        if field in self.mapped:
            keys = [normalize_name(name) for name in header]
            expected_keys = map(normalize_name, self.mapped[field])
            return [
                index
                for expected in expected_keys
                for index, key in enumerate(keys)
                if key == expected
            ]
        reserved_keys = {normalize_name(name) for names in self.mapped.values() for name in names}
        if "bundle" in header:
            if field == "conversation_id" and "id" in header:
                return [header.index("id")]
            # A result table with labels added by a user: the predicted level is not a label.
            reserved_keys.add("risklevel")
        keys = [
            "" if normalize_name(name) in reserved_keys else _normalize_heading(name)
            for name in header
        ]
        if field == "tags":
            keys = [re.sub(r"(?<=\D)\d+$", "", key) for key in keys]
        indices = ([i for i, key in enumerate(keys) if key in tier] for tier in _TIERS[field])
        return next(filter(None, indices), [])


def build_message_schema(layout: Layout) -> TableSchema:
    required = ("conversation_id", "role", "text")
    return TableSchema(
        tuple(_TIERS), required, layout.columns, "transcripts.columns", layout.label_columns
    )


def build_label_schema(layout: Layout) -> TableSchema:
    fields = ("conversation_id", *get_args(Label))
    return TableSchema(fields, fields[:1], layout.label_columns, "transcripts.label_columns")


def _normalize_heading(name: str) -> str:
    return normalize_name(_REMARK.sub("", name))


def _find_survey_columns(header: Sequence[str]) -> Columns:
    """Return the questions with both a before and an after column, so `post_code` is excluded."""
    before, after = _index_questions(header, "before|pre"), _index_questions(header, "after|post")
    shared = [question for question in before if question in after]
    return {"before": [before[name] for name in shared], "after": [after[name] for name in shared]}


def _index_questions(header: Sequence[str], words: str) -> dict[str, int]:
    """Map each heading that matches `words`, minus the match, to its index: `pre_q1` gives `q1`."""
    return {
        key[: match.start()] + key[match.end() :]: index
        for index, key in enumerate(map(normalize_name, header))
        for match in re.finditer(words, key)
    }
