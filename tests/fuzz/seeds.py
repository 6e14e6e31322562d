"""One well-formed input for each parser."""

import io
import json
from datetime import datetime

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

AT = "2027-01-15T08:00:00Z"
TABLE = (
    "Chats\n\nconversation_id,role,text,timestamp,risk,tags,improved\n"
    'c1,texter,"hello, 你好",15/01/2027 08:00,elevated,grief; other,yes\n'
    "c1,volunteer,hi,15 Jan 2027 8:01 pm,,,\nc2,visitor,12,2027-01-16T08:00:00+01:00,,,no\n"
    "c3,agent,bye,46402.5,,,\n"
)
WHATSAPP = {
    "metadata": {"phone_number_id": "1"},
    "contacts": [{"wa_id": "15550100", "user_id": "US.1"}],
    "statuses": [{"status": "failed", "errors": [{"code": 131047}]}],
    "message_echoes": [{"to": "15550100", "type": "text", "text": {"body": "hi"}}],
    "messages": [
        {"id": "a", "from": "15550100", "timestamp": "1800000000", "type": kind, kind: body}
        for kind, body in {
            "text": {"body": "hello"},
            "image": {"id": "1", "caption": "look"},
            "system": {"wa_id": "15550101"},
            "edit": {"message": {"type": "text", "text": {"body": "hi"}}},
        }.items()
    ],
}
FORM = {"flow_token": "t", "screen_0_safe": "1_No", "a": [True, 2, {"mime_type": "image/png"}]}
EMAIL = "Re: Hello\nNo\n-- \nJo\nOn 5 Jan, a@b.org wrote:\n> Safe?\nFrom: a\nSent: 5 Jan\nx"
STREAMED = {
    "ConversationSid": "CH1",
    "MessageSid": "IM1",
    "Author": "jo_40example_2Eorg",
    "Body": "Incoming webchat contact from 192.0.2.7",
    "Subject": "Re: Hello",
    "Media": '[{"Size": 1}]',
    "DateCreated": AT,
    "StateTo": "closed",
    "Status": "failed",
    "ErrorCode": 21610,
    "Attributes": {"pre_engagement_data": FORM},
}
STREAM_TYPES = ("message.added", "conversation.added", "delivery.updated", "participant.removed")
CHATWOOT_CONVERSATION = {
    "id": 2,
    "channel": "Channel::WebWidget",
    "last_activity_at": 1800000000,
    "custom_attributes": {"reason": "exams"},
}
CHATWOOT_CONTENT = [
    ("outgoing", {"external_error": "21610", "external_echo": True}),
    ("incoming", {"is_reaction": True, "in_reply_to": 1}),
    ("incoming", {"email": {"subject": "Re: Hello", "text_content": {"full": EMAIL}}}),
    ("incoming", {"whatsapp_flow_response": {"response_json": FORM}}),
    ("template", {"submitted_values": {"csat_survey_response": {"feedback_message": "bad"}}}),
    (
        "template",
        {
            "items": [{"name": "q", "label": "Safe?", "options": [{"label": "No", "value": 1}]}],
            "submitted_values": [{"name": "q", "value": 1}, {"title": "Yes", "value": "y"}],
        },
    ),
]
SEEDS = {
    "twilio": "MessageSid=SM1&From=%2B15550100&To=%2B15550101&Body=STOP&NumMedia=1&MediaUrl0=u"
    "&MediaContentType0=image&Latitude=1&OptOutType=STOP&MessageStatus=received&ErrorCode=21610",
    "whatsapp": {"entry": [{"changes": [{"value": WHATSAPP}]}]},
    "chatwoot": [
        {
            "id": index + 1,
            "message_type": message_type,
            "content": "hello",
            "content_attributes": attributes,
            "attachments": [{"transcribed_text": "hi"}] * (index == 2),
            "created_at": AT,
            "sender": {"type": "user", "name": "Jo"},
            "conversation": CHATWOOT_CONVERSATION,
        }
        for index, (message_type, attributes) in enumerate(CHATWOOT_CONTENT)
    ],
    "conversations": [
        {"type": f"com.twilio.conversations.{kind}", "data": STREAMED}
        for kind in (*STREAM_TYPES, "conversation-state.updated")
    ],
    "email": EMAIL,
    "form": FORM,
    "csv": TABLE,
    "workbook": TABLE,
    "jsonl": {
        "id": "c1",
        "turns": [{"role": "seeker", "text": "hi", "at": AT}, {"role": "agent", "text": "hello"}],
        "labels": {"tags": ["grief"], "risk": "elevated", "survey": {"before": [1], "after": [2]}},
    },
    "tracker": {
        "sender_id": "c1",
        "events": [
            {"event": "action", "name": "action_session_start", "timestamp": 1800000000.0},
            {"event": "user", "text": "hi", "timestamp": 1800000001, "metadata": {}},
            {"event": "bot", "text": "hello", "timestamp": 1800009000, "metadata": {"role": "x"}},
            {
                "event": "bot",
                "timestamp": AT,
                "data": {"buttons": [{"title": "a", "payload": "/b"}]},
            },
            {"event": "user", "text": "/b", "timestamp": 1800009001.5},
        ],
    },
    "aselo": {
        "contactId": 1,
        "transcript": {
            "messages": [
                {"from": "a", "body": "hi", "dateCreated": AT, "index": 0, "type": "text"},
                {"from": "b_40c", "body": None, "index": 1, "type": "media", "media": {"size": 1}},
            ],
            "participants": {"a": {"role": {"isCounselor": False}}, "b_40c": {"role": None}},
        },
    },
    "whatsapp_export": "1/20/27, 9:01 PM - Messages are end-to-end encrypted.\n"
    "1/20/27, 9:02\u202fPM - Sam: hi\nthere\n1/20/27, 下午9:03 - Agent: <Media omitted>\n"
    "1/21/27, 21:04 - Sam: look \u200eimage omitted\n",
    "labels": "id;risk;tags;before_1;after_1;improved\nc1;elevated;grief|other;3;2,5;y\n",
}
BY_PARSER = {
    name: (seed if isinstance(seed, str) else json.dumps(seed)).encode()
    for name, seed in SEEDS.items()
}


def as_workbook(data):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for line in data.decode(errors="ignore").splitlines():
        cells = ILLEGAL_CHARACTERS_RE.sub("", line).replace('"hello, ', "").split(",")
        sheet.append([parse_cell(cell) for cell in cells])
    book.save(file)
    return file.getvalue()


def parse_cell(cell):
    for parse in (float, lambda text: datetime.fromisoformat(text).replace(tzinfo=None)):
        try:
            return parse(cell)
        except ValueError:
            continue
    return cell
