"""A real `rasa run` with every channel, and the real service behind it."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import httpx
import yaml

from support import providers
from support.loopback import SECRET, TOKEN, Crm, find_free_port, wait_until
from support.processes import ROOT, create_api_client, run_process, run_service
from support.providers import TIMEOUT_SECONDS
from wakeful_rasa.pseudonyms import compute_pseudonym

RASA_BIN = ROOT / ".venv-rasa/bin"
SAMPLE = ROOT / "config/rasa"
RASA_VARIABLES = {
    "RASA_TELEMETRY_ENABLED": "false",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # Without its compiled files, Rasa takes several times as long to start.
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPATH": ROOT / "tests/connectors",
}
DESK_TOKEN, KEY = "a-desk-token-that-is-long-enough", "conversation-key"
FALLBACK = "We have asked for a counselor."
CLOSING = "This chat has ended."
FIXTURES = ROOT / "tests/connectors/fixtures"
_RESPONSES = yaml.safe_load((SAMPLE / "domain.yml").read_text())["responses"]
GREETING, RECEIVED, HOLDING, NO_MEDIA, FETCHING = (
    _RESPONSES[f"utter_{name}"][0]["text"]
    for name in ("greet", "received", "holding", "media_received", "fetching_person")
)


def build_rasa_command(model, port, credentials, endpoints=ROOT / "endpoints.yml"):
    return [
        *(RASA_BIN / "rasa", "run", "--enable-api", "-i", "127.0.0.1", "-p", str(port)),
        *("--model", model, "--endpoints", endpoints, "--credentials", credentials),
    ]


class Stack(ExitStack):
    def __init__(self, directory, model):
        super().__init__()
        self.directory, self.model = directory, model
        self._rasa_port, self._service_port = find_free_port(), find_free_port()
        self.url = f"http://127.0.0.1:{self._rasa_port}"
        self.crm, self.desk = self.enter_context(Crm()), self.enter_context(Crm())
        self.providers = self.enter_context(providers.Providers())
        self.service = self.enter_context(create_api_client(self._service_port))
        self.service.timeout = TIMEOUT_SECONDS
        options = {"timeout": TIMEOUT_SECONDS, "trust_env": False}
        self.rasa = self.enter_context(httpx.Client(base_url=self.url, **options))
        headers = {"Authorization": f"Bearer {DESK_TOKEN}"}
        desk_url = f"{self.url}/webhooks/wakeful_desk"
        self.desk_api = self.enter_context(
            httpx.Client(base_url=desk_url, headers=headers, **options)
        )
        self._rasa, self._service = self.enter_context(ExitStack()), self.enter_context(ExitStack())
        self.credentials = directory / "credentials.yml"
        self.credentials.write_text(yaml.safe_dump(self._build_credentials()))

    def _build_credentials(self):
        return {
            "rest": None,
            "wakeful_rasa.channels.twilio.TwilioChannel": {
                "account_sid": providers.ACCOUNT,
                "auth_token": providers.AUTH_TOKEN,
                "webhook_url": f"{providers.TWILIO_URL}#rc=3&rp=all",
                "api_url": self.providers.url,
            },
            "wakeful_rasa.channels.whatsapp.WhatsAppChannel": {
                "app_secret": providers.APP_SECRET,
                "verify_token": providers.VERIFY_TOKEN,
                "access_token": providers.ACCESS_TOKEN,
                "api_url": self.providers.url,
            },
            "wakeful_rasa.channels.web.WebChannel": {
                "sites": ["http://localhost:*"],
                "exit_url": f"{self.url}/version",
                "away_seconds": 3,
                "messages_per_minute": 40,
            },
            "wakeful_rasa.channels.desk.DeskChannel": {
                "url": self.desk.url,
                "token": DESK_TOKEN,
                "secret": SECRET,
                "fallback_text": FALLBACK,
                "closing_text": CLOSING,
                "risk_wait_seconds": 4,
            },
        }

    def start_service(self):
        service = run_service(self.directory, self._service_port, self.crm)
        self._service_process = self._service.enter_context(service)

    def kill_service(self):
        self._service.close()

    @contextmanager
    def suspend_service(self):
        self._service_process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._service_process.send_signal(signal.SIGCONT)

    def start_rasa(self, model=None):
        variables = {
            "WAKEFUL_URL": f"http://127.0.0.1:{self._service_port}",
            "WAKEFUL_API_TOKEN": TOKEN,
            "WAKEFUL_CONVERSATION_KEY": KEY,
        }
        command = build_rasa_command(model or self.model, self._rasa_port, self.credentials)
        ready = f"{self.url}/webhooks/wakeful_web/chat"
        rasa = run_process(command, self.directory, ready, "rasa", **variables, **RASA_VARIABLES)
        self._rasa_process = self._rasa.enter_context(rasa)

    def kill_rasa(self):
        self._rasa.close()

    def stop_rasa(self):
        self._rasa_process.terminate()
        assert self._rasa_process.wait(TIMEOUT_SECONDS) == 0
        self._rasa.close()

    def get_conversation_id(self, sender_id):
        return compute_pseudonym(KEY, sender_id)

    def query(self, statement, *values, file="wakeful.db"):
        with closing(sqlite3.connect(self.directory / file, timeout=60)) as database, database:
            return database.execute(statement, values).fetchall()

    def query_spool(self, statement, *values):
        return self.query(statement, *values, file="wakeful-spool/spool.db")

    def wait_until_drained(
        self, queues=("service", "bot", "seeker", "desk"), seconds=TIMEOUT_SECONDS
    ):
        """Wait for `queues` to be empty, so a test can assert that something was not sent."""
        waiting = "SELECT DISTINCT lane FROM jobs WHERE NOT refused"
        wait_until(
            lambda: not any(queue in queues for (queue,) in self.query_spool(waiting)), seconds
        )

    def read_log(self):
        return (self.directory / "rasa.log").read_text()
