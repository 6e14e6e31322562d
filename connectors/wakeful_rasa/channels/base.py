"""Base classes of the plugin's input channels."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, response
from sanic.exceptions import PayloadTooLarge

from wakeful_rasa.link import get_link
from wakeful_rasa.rate_limited_logging import describe_error, log_error_rate_limited
from wakeful_rasa.relay.conversations import Conversation
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.relay.messages import OutboundMessage, SendReceipt, WebhookItem
from wakeful_rasa.relay.output import SpooledOutput
from wakeful_rasa.relay.runtime import Relay
from wakeful_rasa.settings import parse_settings

Handler = Callable[..., Awaitable[Any]]
Route = tuple[str, str, Handler]


class RequestError(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def parse_json_object(request: Any) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise RequestError(400, "body: send a JSON object, in UTF-8.")
    return body


class WebhookRoutes(InputChannel):  # type: ignore[misc]
    """Routes under /webhooks/<name>/, with settings from credentials.yml."""

    channel_name: ClassVar[str]
    settings_class: ClassVar[type]
    max_body_bytes: ClassVar[int] = 256_000
    relay: Relay

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    @classmethod
    def name(cls) -> str:
        return cls.channel_name

    @classmethod
    def from_credentials(cls, credentials: Any) -> "WebhookRoutes":
        location = f"credentials.yml: {cls.__module__}.{cls.__name__}"
        return cls(parse_settings(cls.settings_class, credentials, location))

    def list_routes(self) -> list[Route]:
        raise NotImplementedError

    def on_start(self) -> None:
        """Called once `relay` is set."""

    def on_stop(self) -> None:
        """Called when Rasa begins to shut down."""

    def blueprint(self, on_new_message: Any) -> Any:
        blueprint = Blueprint(self.name())
        for method, path, handler in self.list_routes():
            wrapped_handler = self._wrap_handler(handler)
            blueprint.add_route(wrapped_handler, path, [method], name=handler.__name__, stream=True)
        # The agent and the tracker store do not exist any earlier.
        blueprint.listener("after_server_start")(_start_relay)
        blueprint.listener("before_server_stop")(_stop_relay)
        return blueprint

    def _wrap_handler(self, handler: Handler) -> Handler:
        async def wrapped_handler(request: Any, **path: str) -> Any:
            try:
                request.stream.request_max_size = self.max_body_bytes
                await request.receive_body()
                if not hasattr(self, "relay"):
                    raise RequestError(503, "Rasa is starting. Send the request again.")
                return await handler(request, **path)
            except RequestError as request_error:
                return response.json({"detail": str(request_error)}, request_error.status)
            except PayloadTooLarge:
                return response.json({"detail": f"body: over {self.max_body_bytes} bytes."}, 413)
            except Exception as error:
                # Sanic would log the address, which may hold a token, and the error's message.
                log_error_rate_limited(
                    f"A request to {self.name()} failed ({describe_error(error)})."
                )
                return response.json({"detail": "The request failed. Send it again."}, 503)

        return wrapped_handler


class Channel(WebhookRoutes):
    """A seeker-facing channel: it verifies, spools and acknowledges each request."""

    is_idempotent: bool = False

    def accept(self, items: list[WebhookItem]) -> None:
        if items and not self.relay.intake.accept(self.name(), items):
            raise RequestError(503, "The message could not be stored. Send it again.")

    def split_message(self, conversation: Conversation, message: OutboundMessage) -> list[str]:
        raise NotImplementedError

    async def send(
        self, conversation: Conversation, message: OutboundMessage, part: str
    ) -> SendReceipt:
        raise NotImplementedError

    def get_output_channel(self) -> SpooledOutput:
        return SpooledOutput(self.relay.spool, self.relay.hand_off, self.name())


def _list_channels(app: Any) -> list[WebhookRoutes]:
    return [channel for channel in app.ctx.input_channels if isinstance(channel, WebhookRoutes)]


async def _start_relay(app: Any, _: Any) -> None:
    """Start the relay. Every channel registers this listener; later calls do nothing."""
    if getattr(app.ctx, "wakeful", None):
        return
    channels = _list_channels(app)
    transports = {channel.name(): channel for channel in channels if isinstance(channel, Channel)}
    desk = next(
        (channel.settings for channel in channels if isinstance(channel.settings, DeskSettings)),
        None,
    )
    app.ctx.wakeful = Relay(get_link(), lambda: app.ctx.agent, transports, desk)
    for channel in channels:
        channel.relay = app.ctx.wakeful
        channel.on_start()
    app.ctx.wakeful.start()


async def _stop_relay(app: Any, _: Any) -> None:
    if relay := getattr(app.ctx, "wakeful", None):
        app.ctx.wakeful = None
        for channel in _list_channels(app):
            channel.on_stop()
        await relay.stop()
