"""How soon Wakeful's channels acknowledge a message, against stock Rasa's REST channel.

python benchmarks/rasa_channels.py [MESSAGES]

Each channel has two 100-message conversations with the sample bot: one in which the seeker waits
for each reply, and one sent with no pause, while the bot is still at work. Times are means.
"""

import base64
import hmac
import json
import statistics
import sys
import time
from collections.abc import Callable
from urllib.parse import urlencode

from twilio.request_validator import RequestValidator

from figures import Figure, report_figures
from rasa_servers import HOOKED_STORE, STOCK_STORE, Rasa, RasaTestbed, time_rest_turn

SECRET, TWILIO_URL = "benchmark-secret-of-some-length", "https://helpline.example/sms"

# Sends one message and gives the time to its acknowledgement; and waits for so many replies.
Conversation = tuple[Callable[[int], float], Callable[[int], None]]


def build_credentials(url: str) -> dict[str, dict[str, object]]:
    twilio = {"account_sid": "AC1", "auth_token": SECRET, "webhook_url": TWILIO_URL}
    meta = dict.fromkeys(("app_secret", "verify_token", "access_token"), SECRET)
    desk = {"url": url, "token": SECRET, "secret": base64.b64encode(SECRET.encode()).decode()}
    return {
        "wakeful_rasa.channels.twilio.TwilioChannel": {**twilio, "api_url": url},
        "wakeful_rasa.channels.whatsapp.WhatsAppChannel": {**meta, "api_url": url},
        "wakeful_rasa.channels.web.WebChannel": {},
        "wakeful_rasa.channels.desk.DeskChannel": {**desk, "fallback_text": "Please wait."},
    }


def create_reply_waiter(testbed: RasaTestbed, ending: str) -> Callable[[int], None]:
    before = sum(path.endswith(ending) for path in testbed.posted)
    return lambda count: testbed.wait_for(ending, before + count)


def twilio(testbed: RasaTestbed, rasa: Rasa, phone: str) -> Conversation:
    def send(number: int) -> float:
        ends = {"From": f"+{phone}", "To": "+15550100"}
        fields = {"MessageSid": f"SM{phone}-{number}", "Body": f"this is message {number}", **ends}
        signature = RequestValidator(SECRET).compute_signature(TWILIO_URL, fields)
        headers = {"X-Twilio-Signature": signature}
        return rasa.time_request(
            "POST", "/webhooks/wakeful_twilio/webhook", urlencode(fields), headers
        )[0]

    return send, create_reply_waiter(testbed, "/Messages.json")


def whatsapp(testbed: RasaTestbed, rasa: Rasa, phone: str) -> Conversation:
    def send(number: int) -> float:
        text = {"type": "text", "text": {"body": f"this is message {number}"}}
        message = {"id": f"wamid.{phone}-{number}", "from": phone, **text}
        value = {"metadata": {"phone_number_id": "1"}, "messages": [message]}
        body = json.dumps({"entry": [{"changes": [{"field": "messages", "value": value}]}]})
        digest = hmac.digest(SECRET.encode(), body.encode(), "sha256").hex()
        headers = {"X-Hub-Signature-256": f"sha256={digest}"}
        return rasa.time_request("POST", "/webhooks/wakeful_whatsapp/webhook", body, headers)[0]

    return send, create_reply_waiter(testbed, "/1/messages")


def web(testbed: RasaTestbed, rasa: Rasa, phone: str) -> Conversation:
    token = json.loads(rasa.time_request("POST", "/webhooks/wakeful_web/session")[1])["token"]
    path, headers = "/webhooks/wakeful_web/messages", {"Authorization": f"Bearer {token}"}
    numbers = [0]

    def send(number: int) -> float:
        body = json.dumps({"id": str(number), "text": f"this is message {number}"})
        return rasa.time_request("POST", path, body, headers)[0]

    def collect(count: int) -> None:
        while len(numbers) <= count:
            answer = json.loads(
                rasa.time_request("GET", f"{path}?after={numbers[-1]}", "", headers)[1]
            )
            assert answer["messages"]
            numbers.extend(message["number"] for message in answer["messages"])

    return send, collect


def time_conversation(conversation: Conversation, messages: int, waits: bool) -> float:
    send, wait_for_replies = conversation
    times = []
    for number in range(messages):
        times.append(send(number))
        if waits:
            wait_for_replies(number + 1)
    wait_for_replies(messages)
    return statistics.mean(times)


def main(messages: int = 100) -> None:
    figures = []
    with RasaTestbed() as testbed:
        setups = (STOCK_STORE, {"rest": None}), (HOOKED_STORE, build_credentials(testbed.sink_url))
        stock, plugin = testbed.start(*setups)
        time_rest_turn(stock, "warm-up", 0)
        time_conversation(web(testbed, plugin, ""), 1, waits=True)
        for channel in (twilio, whatsapp, web):
            name = channel.__name__
            rest = statistics.mean(time_rest_turn(stock, name, n) for n in range(messages))
            for waits, pace in ((True, "waiting for replies"), (False, "with no pause")):
                phone = str(time.time_ns())
                seconds = time_conversation(channel(testbed, plugin, phone), messages, waits)
                details = f"{seconds * 1e3:.1f} and {rest * 1e3:.0f} ms, for {name} {pace}"
                measure = "The slowest channel's acknowledgement, against stock REST"
                figures.append(
                    Figure(measure, rest / seconds, details, minimum=5, unit="times faster")
                )
    report_figures(min(figures, key=lambda figure: figure.value))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
