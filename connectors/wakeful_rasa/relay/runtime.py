"""The composition root of the relay, which runs inside Rasa's server."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import httpx
from filelock import FileLock, Timeout

from wakeful_rasa.link import ServiceLink
from wakeful_rasa.rate_limited_logging import describe_error, log_error_rate_limited
from wakeful_rasa.relay.bot import Bot
from wakeful_rasa.relay.conversations import ConversationRepository
from wakeful_rasa.relay.delivery import DeliveryReporter
from wakeful_rasa.relay.desk_events import DeskPublisher
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.relay.hand_off import HandOff
from wakeful_rasa.relay.intake import Intake
from wakeful_rasa.relay.risk_watch import RiskWatch
from wakeful_rasa.relay.sending import MessageTransport, Sender
from wakeful_rasa.relay.service_sync import ServiceSync
from wakeful_rasa.relay.worker import Worker
from wakeful_rasa.settings import SettingsError
from wakeful_rasa.spool import QueueName

_TIMEOUT_SECONDS = 15
_EXPIRY_INTERVAL_SECONDS = 3600

logger = logging.getLogger(__name__)


class Relay:
    def __init__(
        self,
        link: ServiceLink,
        agent: Callable[[], Any],
        transports: Mapping[str, MessageTransport],
        desk_settings: DeskSettings | None,
    ) -> None:
        _validate_agent(agent(), desk_settings)
        link.tracker_eraser.attach_store(agent().tracker_store)
        self.spool = spool = link.spool
        self._process_lock = _acquire_process_lock(link)
        self.conversations = ConversationRepository(spool)
        self.desk = DeskPublisher(spool, desk_settings)
        self.reporter = DeliveryReporter(spool, self.desk)
        self.intake = Intake(spool, self.desk, self.reporter)
        self.hand_off = HandOff(spool, self.desk)
        self.bot = Bot(link, self.intake, self.hand_off, self.reporter, agent, desk_settings)
        # Separate clients, so that one unresponsive host cannot exhaust another's pool.
        client = partial(httpx.AsyncClient, timeout=_TIMEOUT_SECONDS)
        self.providers, desk = client(), client()
        service = client(base_url=link.settings.url, headers=link.settings.headers)
        self._clients = [self.providers, desk, service]
        sender = Sender(spool, self.reporter, transports)
        wait_seconds = desk_settings.risk_wait_seconds if desk_settings else 0
        watch = RiskWatch(spool, self.hand_off, service, wait_seconds)
        self._sync = desk_settings and ServiceSync(
            spool, self.hand_off, service, desk_settings.is_console
        )
        self._workers = [
            Worker(spool, QueueName.BOT, self.bot.forward_to_rasa, "Forwarding to the bot failed"),
            Worker(spool, QueueName.SEEKER, sender.send, "Sending a reply failed"),
            Worker(
                spool, QueueName.DESK, partial(self.desk.post, desk), "Posting a desk event failed"
            ),
            Worker(spool, QueueName.WATCH, watch.poll_risk, "Polling the risk level failed"),
        ]
        self._periodic_tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        for worker in self._workers:
            worker.start()
        self.schedule_periodic(_EXPIRY_INTERVAL_SECONDS, self.conversations.delete_expired)
        if self._sync:
            self._periodic_tasks.append(asyncio.create_task(self._sync.run()))

    def schedule_periodic(self, seconds: float, task: Callable[[], None]) -> None:
        async def run_forever() -> None:
            while True:
                try:
                    task()
                except Exception as error:
                    log_error_rate_limited(
                        f"Periodic spool cleanup failed ({describe_error(error)})."
                    )
                await asyncio.sleep(seconds)

        self._periodic_tasks.append(asyncio.create_task(run_forever()))

    async def stop(self) -> None:
        for task in self._periodic_tasks:
            task.cancel()
        await asyncio.gather(*(worker.stop() for worker in self._workers))
        for client in self._clients:
            await client.aclose()
        self._process_lock.release()


def _validate_agent(agent: Any, desk: DeskSettings | None) -> None:
    if not agent.is_ready():
        logger.error("Rasa has no working model. Messages are scored, and wait for the bot.")
    elif desk and desk.imminent_intent not in agent.domain.intents:
        raise SettingsError(
            f"credentials.yml: the hand-off's imminent_intent is {desk.imminent_intent}, which is "
            "not in the bot's domain. Add it with a rule and a holding message, and train again."
        )
    if desk is None:
        logger.warning(
            "credentials.yml has no wakeful_rasa.channels.desk.DeskChannel. Imminent risk will "
            "alert through the service, but no human is asked for and the bot is not told."
        )
    elif not desk.closing_text:
        logger.warning("credentials.yml has no closing_text, so seekers are not told of a close.")


def _acquire_process_lock(link: ServiceLink) -> FileLock:
    """Two processes would each send every reply. The kernel releases a killed process's lock."""
    lock = FileLock(link.spool.directory / "channels.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SettingsError(
            f"{link.spool.directory}: another process runs channels on this spool. "
            "Stop it, and leave SANIC_WORKERS at 1."
        ) from None
    return lock
