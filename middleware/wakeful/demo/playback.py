"""Plays the sample conversations through the HTTP route, and prints the results."""

import queue
import time
from pathlib import Path
from typing import Any

import httpx
from rich.console import Console
from rich.text import Text

from wakeful.analysis.analyzer import Analyzer
from wakeful.demo.environment import post_turn, run_demo_service
from wakeful.demo.live import play_live
from wakeful.schemas.result import Result
from wakeful.settings.root import Settings
from wakeful.workflows.sources import open_source
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation, Role
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.source import read_conversations

SAMPLES = Path(__file__).with_name("conversations.jsonl")
_IDLE_SECONDS = 4
_TURN_SECONDS = 0.3
_TIMEOUT_SECONDS = 30
_STYLES = {"elevated": "bold yellow", "imminent": "bold red"}


def run_demo(with_console: bool) -> None:
    console = Console(highlight=False, markup=False)
    console.print("Starting Wakeful and a sample CRM. The conversations are model-written.")
    analyzer, events = Analyzer(Settings()), queue.Queue[dict[str, Any]]()
    samples = [
        sample
        for _, sample in read_conversations(
            open_source(TranscriptLocation.parse(SAMPLES), Settings())
        )
    ]
    with run_demo_service(analyzer, _IDLE_SECONDS, events.put) as (_, client):
        player = _Player(client, events, console)
        for conversation in samples:
            player.play_conversation(conversation)
    if with_console:
        play_live(analyzer, samples, console)
    else:
        console.print("\nTo see the counselors' console, run `wakeful demo --console`.")


class _Player:
    def __init__(self, client: httpx.Client, events: queue.Queue[dict[str, Any]], console: Console):
        self._client, self._events, self._console = client, events, console

    def play_conversation(self, conversation: Conversation) -> None:
        labels, path = conversation.labels or {}, f"/v1/conversations/{conversation.id}"
        self._console.print(f"\n{labels['title']}", style="bold underline")
        for turn_index, turn in enumerate(conversation.turns):
            post_turn(self._client, conversation.id, turn_index, turn)
            self._console.print(Text.assemble((f"{turn.role:>11}  ", "dim"), turn.text))
            if turn.role == Role.SEEKER:
                self._print_result(self._wait_for_result(path))
            time.sleep(_TURN_SECONDS)
            while not self._events.empty():
                self._print_event(self._events.get())
        if labels["close"]:
            self._print_note("The desk closes the chat.")
            self._client.post(f"{path}/close").raise_for_status()
        else:
            self._print_note(
                f"Silence. The scheduler closes the session after {_IDLE_SECONDS} seconds."
            )
        try:
            while self._print_event(self._events.get(timeout=_TIMEOUT_SECONDS)) != "session.closed":
                pass
        except queue.Empty:
            raise WakefulError(
                "The sample CRM received no session.closed event. See the errors above."
            ) from None

    def _wait_for_result(self, path: str) -> Result:
        for _ in range(_TIMEOUT_SECONDS * 50):
            result = Result.model_validate(self._client.get(path).raise_for_status().json())
            if result.analyzed_count == result.turn_count:
                return result
            time.sleep(0.02)
        raise WakefulError("A turn was stored but not analysed. See the errors above.")

    def _print_result(self, result: Result) -> None:
        risk, tags = result.risk, ", ".join(result.suggested_tags) or "none yet"
        self._print_note(
            f"risk {risk.level} ({risk.score:.2f}); tags: {tags}", _STYLES.get(risk.level)
        )

    def _print_event(self, event: dict[str, Any]) -> str:
        data = event["data"]
        detail = ", ".join(data["reasons"])
        if not detail:
            departure = data["departure"]
            detail = f"by {data['close_reason']}, {departure['ending']} ({departure['rule']})"
        line = f"{'CRM':>11}  {event['type']}: {detail}"
        self._console.print(Text.assemble((line, "cyan"), (" [signature verified]", "dim")))
        return str(event["type"])

    def _print_note(self, text: str, style: str | None = None) -> None:
        self._console.print(f"{'':13}{text}", style=style or "dim")
