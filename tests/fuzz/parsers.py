"""Coverage-guided fuzzing of one parser, by atheris: python tests/fuzz/parsers.py NAME SECONDS.

A parser may refuse its input with its own error. Any other exception is a finding.
"""

import json
import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

import atheris
from fastapi import HTTPException

with atheris.instrument_imports(include=["wakeful", "wakeful_rasa", "wakeful_models.transcripts"]):
    from wakeful.intake.desk_turns import plan_turns
    from wakeful.integrations import payloads
    from wakeful.integrations.chatwoot import conversion as chatwoot_conversion
    from wakeful.integrations.chatwoot import payloads as chatwoot_payloads
    from wakeful.integrations.email_text import extract_email_text
    from wakeful.integrations.forms import parse_form
    from wakeful.integrations.twilio import conversion as twilio_conversion
    from wakeful.integrations.twilio import payloads as twilio_payloads
    from wakeful.settings.listeners import ChatwootListenerSettings
    from wakeful.store.intake import IncomingTurn
    from wakeful_models.core.errors import WakefulError
    from wakeful_models.core.records import Role
    from wakeful_models.transcripts.layout import Layout
    from wakeful_models.transcripts.location import TranscriptLocation
    from wakeful_models.transcripts.reader import attach_labels, open_transcript_source
    from wakeful_rasa.channels import twilio_wire, whatsapp_wire

import seeds
from mutations import mutate_json

SMS = twilio_wire.TwilioSettings("AC1", "a-token-of-some-length", "https://helpline.example/sms")
CHATWOOT = ChatwootListenerSettings(url="http://c.example", account_id=1, api_token="t", secret="s")


def fuzz_twilio(data, _):
    with suppress(ValueError):
        form = twilio_wire.parse_form(data)
        twilio_wire.is_signed(SMS, "", form, "signature")
        twilio_wire.parse_items(SMS, form, "reference")


def fuzz_whatsapp(data, _):
    for item in whatsapp_wire.parse_items(payloads.parse_json(data)):
        json.dumps(vars(item), ensure_ascii=False, allow_nan=False).encode()


def validate_turns(messages):
    """Intake must accept every converted message, and the store must be able to encode it."""
    for message in plan_turns(messages, []):
        fields = {key: getattr(message, key) for key in ("id", "role", "text", "at", "counselor")}
        turn = IncomingTurn(conversation_id="c", unread_count=message.unread_count, **fields)
        assert turn.id == message.id
        turn.id.encode(), turn.text.encode(), turn.at and turn.at.timestamp()


def fuzz_chatwoot(data, _):
    events = payloads.parse_json(data)
    messages = []
    for event in payloads.parse_items(
        chatwoot_payloads.MessageEvent, events if isinstance(events, list) else []
    ):
        thread = chatwoot_conversion.convert_conversation(event.conversation, CHATWOOT)
        messages += chatwoot_conversion.convert_message(event, event.conversation)
        messages += [*thread.thread_form, *thread.person_form]
    validate_turns(messages)


def fuzz_conversations(data, _):
    fields = [dict(parse_qsl(data.decode(errors="replace")))]
    with suppress(HTTPException):
        fields += twilio_payloads.parse_stream(payloads.parse_json(data))
    for event in twilio_payloads.parse_events(fields):
        match event:
            case twilio_payloads.MessageEvent():
                for role in Role:
                    validate_turns([twilio_conversion.convert_message(event, role)])
            case twilio_payloads.AttributesUpdated():
                validate_turns(twilio_conversion.convert_pre_chat_form(event))
            case twilio_payloads.DeliveryUpdated():
                twilio_conversion.convert_delivery_state(event)


def fuzz_email(data, _):
    subject, _, body = data.decode(errors="replace").partition("\n")
    assert len(extract_email_text(subject, body, "Hello")) <= len(data)


def fuzz_form(data, _):
    validate_turns(parse_form("m1", payloads.parse_json(data)))


def open_file_source(name, data, directory):
    (directory / name).write_bytes(data)
    return open_transcript_source(TranscriptLocation.parse(directory / name), Layout(), 900)


def consume_source(source):
    for record in source.read_records():
        for turn in record.conversation.turns if record.conversation else []:
            turn.text.encode(), turn.at and turn.at.timestamp()


def fuzz_labels(data, directory):
    (directory / "labels.csv").write_bytes(data)
    consume_source(
        attach_labels(
            open_file_source("c.jsonl", seeds.BY_PARSER["jsonl"], directory),
            directory / "labels.csv",
            Layout(),
        )
    )


def fuzz_workbook(data, directory):
    """The cells are fuzzed, as the zip and XML around them are openpyxl's to parse."""
    consume_source(open_file_source("chats.xlsx", seeds.as_workbook(data), directory))


PARSERS = {
    "twilio": fuzz_twilio,
    "whatsapp": fuzz_whatsapp,
    "chatwoot": fuzz_chatwoot,
    "conversations": fuzz_conversations,
    "email": fuzz_email,
    "form": fuzz_form,
    "csv": lambda data, directory: consume_source(open_file_source("chats.csv", data, directory)),
    "jsonl": lambda data, directory: consume_source(
        open_file_source("chats.jsonl", data, directory)
    ),
    "tracker": lambda data, directory: consume_source(
        open_file_source("tracker.json", data, directory)
    ),
    "aselo": lambda data, directory: consume_source(
        open_file_source("aselo.json", data, directory)
    ),
    "whatsapp_export": lambda data, directory: consume_source(
        open_file_source("chat.txt", data, directory)
    ),
    "labels": fuzz_labels,
    "workbook": fuzz_workbook,
}


def main(name, seconds):
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        directory, seed = Path(scratch), seeds.BY_PARSER[name]
        (corpus := directory / "corpus").mkdir()
        (corpus / "seed").write_bytes(seed)

        def run_parser(data):
            with suppress(WakefulError, HTTPException):
                PARSERS[name](data, directory)

        # The seed must be read, or the run would only ever meet the first refusal.
        PARSERS[name](seed, directory)
        options = [f"-max_total_time={seconds}", "-seed=1", "-timeout=10", "-verbosity=0"]
        arguments = [name, str(corpus), "-print_final_stats=1", *options]
        atheris.Setup(arguments, run_parser, custom_mutator=mutate_json)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
