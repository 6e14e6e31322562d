"""Loopback stand-ins for Twilio and Meta, and seekers who write through each channel."""

import hmac
import itertools
import json
import threading
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from twilio.request_validator import RequestValidator

from support.loopback import wait_until

ACCOUNT, AUTH_TOKEN, HELPLINE_NUMBER = "AC0123", "twilio-secret", "+15550100002"
# As behind a proxy: scheme, host and path all differ from those that Rasa sees.
TWILIO_URL = "https://helpline.example/sms"
APP_SECRET, VERIFY_TOKEN, ACCESS_TOKEN, NUMBER_ID = "meta-secret", "meta-verify", "meta-key", "1065"
TIMEOUT_SECONDS = 180

_numbers = itertools.count(15557770001)


class Providers(ThreadingHTTPServer):
    """`responses` maps a recipient to the statuses and bodies for its next sends."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _SendHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.accepted, self.responses, self.gates = [], {}, {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Rasa is killed in the middle of requests."""


class _SendHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"])).decode()
        basic = b64encode(f"{ACCOUNT}:{AUTH_TOKEN}".encode()).decode()
        read = {
            (f"/2010-04-01/Accounts/{ACCOUNT}/Messages.json", f"Basic {basic}"): _read_form,
            (f"/{NUMBER_ID}/messages", f"Bearer {ACCESS_TOKEN}"): json.loads,
        }[self.path, self.headers["authorization"]]
        body = read(raw)
        to = body.get("To") or body.get("to") or body["recipient"]
        if gate := self.server.gates.get(to):
            gate.wait()
        status, answer = (self.server.responses.get(to) or [(201, {})]).pop(0)
        if status is None:
            return
        if status < 300:
            self.server.accepted.append((to, body))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


def _read_form(raw):
    return dict(parse_qsl(raw, strict_parsing=True))


class Seeker:
    """Calling `send_text` with a repeated `number` simulates a redelivery."""

    def __init__(self, stack):
        self.stack, self.phone, self._count = stack, str(next(_numbers)), itertools.count(1000)

    def create_message_id(self, number=None):
        return f"SM{self.phone}x{next(self._count) if number is None else number}"

    @property
    def id(self):
        return self.stack.get_conversation_id(self.sender_id)

    def send_text(self, text, number=None):
        return self.post(text, self.create_message_id(number)).raise_for_status()

    def wait_for_replies(self, count):
        return wait_until(
            lambda: len(self.list_replies()) >= count and self.list_replies(), TIMEOUT_SECONDS
        )

    def list_turns(self, role=None):
        rows = self.stack.query(
            "SELECT role, text FROM turns WHERE conversation_id = ? ORDER BY at, id", self.id
        )
        return [text for who, text in rows if who == role] if role else rows

    def list_deliveries(self, role="counselor"):
        """Return the text and delivery state of each turn of `role` in the service."""
        self.stack.wait_until_drained()
        return self.stack.query(
            "SELECT text, delivery FROM turns WHERE conversation_id = ? AND role = ? ORDER BY id",
            *(self.id, role),
        )

    def get_result(self):
        def get_if_analyzed():
            result = self.stack.service.get(f"/v1/conversations/{self.id}").json()
            return result["analyzed_count"] == result["turn_count"] and result

        self.stack.wait_until_drained()
        return wait_until(get_if_analyzed, TIMEOUT_SECONDS)

    def wait_until_unwatched(self):
        watched = "SELECT 1 FROM jobs WHERE lane = 'watch' AND conversation = ?"
        wait_until(lambda: not self.stack.query_spool(watched, self.id), TIMEOUT_SECONDS)
        self.stack.wait_until_drained()

    def list_alerts(self):
        sessions = self.stack.query("SELECT id FROM sessions WHERE conversation_id = ?", self.id)
        return [
            a
            for a in self.stack.crm.list_event_data("risk.raised")
            if (a["session_id"],) in sessions
        ]

    def list_tracked(self, kind):
        tracker = self.stack.rasa.get(f"/conversations/{self.sender_id}/tracker?include_events=ALL")
        return [event.get("text") for event in tracker.json()["events"] if event["event"] == kind]

    def list_events(self, kind):
        once, own_id = {event["id"]: event for event in list(self.stack.desk.accepted)}, self.id
        matches = [event["data"] for event in once.values() if event["type"] == kind]
        return [data for data in matches if data["conversation"]["id"] == own_id]

    def wait_for_events(self, kind):
        return wait_until(lambda: self.list_events(kind), TIMEOUT_SECONDS)

    def post_desk_action(self, step, **body):
        path = f"/conversations/{self.id}/{step}"
        return self.stack.desk_api.post(path, json={"counselor": "night-1", **body})

    def send_reply(self, text, **body):
        self.post_desk_action("take").raise_for_status()
        return self.post_desk_action(
            "reply", **{"id": self.create_message_id(), "text": text, **body}
        )


class TwilioSeeker(Seeker):
    prefix = ""

    @property
    def sender_id(self):
        return f"{self.prefix}+{self.phone}"

    def build_fields(self, text, message_id=None, **more):
        ends = {"From": self.sender_id, "To": self.prefix + HELPLINE_NUMBER}
        fields = {
            "MessageSid": message_id or self.create_message_id(),
            "Body": text,
            "NumMedia": "0",
        }
        return {**fields, **ends, "FromCity": "", "SmsStatus": "received", **more}

    def post(self, text, message_id=None, **more):
        return self.post_form(self.build_fields(text, message_id, **more))

    def post_form(self, fields, url=TWILIO_URL, signed=None):
        signature = RequestValidator(AUTH_TOKEN).compute_signature(url, signed or fields)
        path = f"/webhooks/wakeful_twilio/webhook?{urlsplit(url).query}".rstrip("?")
        return self.stack.rasa.post(path, data=fields, headers={"X-Twilio-Signature": signature})

    def post_status(self, sent, status, **more):
        fields = {"MessageSid": "SM1", "MessageStatus": status, **more}
        self.post_form(fields, sent["StatusCallback"]).raise_for_status()

    def list_sent(self):
        return [body for to, body in self.stack.providers.accepted if to == self.sender_id]

    def list_replies(self):
        return [body.get("Body") for body in self.list_sent()]


class TwilioWhatsAppSeeker(TwilioSeeker):
    prefix = "whatsapp:"


class CloudSeeker(Seeker):
    @property
    def sender_id(self):
        return f"whatsapp:+{self.phone}"

    @property
    def user_id(self):
        return f"US.{self.phone[::-1]}"

    def build_message(self, kind, content, **more):
        stamp = str(int(time.time()))
        fields = {"id": self.create_message_id(), "from": self.phone, "from_user_id": self.user_id}
        return {**fields, "timestamp": stamp, "type": kind, kind: content, **more}

    def post(self, text, message_id):
        return self.post_value(messages=[self.build_message("text", {"body": text}, id=message_id)])

    def post_value(self, secret=APP_SECRET, **lists):
        value = {"metadata": {"phone_number_id": NUMBER_ID}, **lists}
        entry = [{"changes": [{"field": "messages", "value": value}]}]
        return self.post_body(json.dumps({"entry": entry}).encode(), secret)

    def post_body(self, body, secret=APP_SECRET):
        signature = f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"
        headers = {"X-Hub-Signature-256": signature}
        return self.stack.rasa.post(
            "/webhooks/wakeful_whatsapp/webhook", content=body, headers=headers
        )

    def list_sent(self):
        return [
            body for to, body in self.stack.providers.accepted if to in (self.phone, self.user_id)
        ]

    def list_replies(self):
        return [body.get("text", {}).get("body") for body in self.list_sent()]


class WebSeeker(Seeker):
    def __init__(self, stack, token=None):
        super().__init__(stack)
        self.token = token or stack.rasa.post("/webhooks/wakeful_web/session").json()["token"]
        self.after, self.collected = 0, []

    @property
    def sender_id(self):
        return f"web:{self.token.split('.')[0]}"

    def call(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        path = f"/webhooks/wakeful_web/{path}"
        return self.stack.rasa.request(method, path, headers=headers, **options)

    def post(self, text, message_id):
        return self.call("POST", "messages", content=json.dumps({"id": message_id, "text": text}))

    def list_replies(self):
        for message in self.call("GET", f"messages?after={self.after}&wait=0").json()["messages"]:
            self.after = message["number"]
            self.collected.append(message)
        return [message["text"] for message in self.collected]


SEEKERS = {
    "sms": TwilioSeeker,
    "twilio_whatsapp": TwilioWhatsAppSeeker,
    "whatsapp": CloudSeeker,
    "web": WebSeeker,
}
