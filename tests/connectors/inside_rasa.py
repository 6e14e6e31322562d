"""Drives the hook and the broker in Rasa's own process. test_hook.py runs this with its Python."""

import asyncio
import sys
from unittest.mock import patch

from rasa.core.agent import load_agent
from rasa.core.channels.channel import UserMessage
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.core.utils import AvailableEndpoints
from rasa.shared.core.events import ActionExecuted, AgentUttered, SessionStarted, UserUttered
from rasa.utils.endpoints import EndpointConfig

from wakeful_rasa.erasure import compute_erasure_digest
from wakeful_rasa.link import get_link
from wakeful_rasa.relay.desk_settings import DeskSettings
from wakeful_rasa.relay.runtime import Relay
from wakeful_rasa.settings import SettingsError
from wakeful_rasa.spool import Spool
from wakeful_rasa.tracker_store import WakefulTrackerStore

HOOK = "wakeful_rasa.tracker_store.WakefulTrackerStore"
BROKER = EndpointConfig(type="wakeful_rasa.broker.WakefulEventBroker")


class OwnStore(InMemoryTrackerStore):
    def __init__(self, domain, event_broker, host, colour):
        super().__init__(domain, event_broker)
        assert (host, colour) == ("somewhere", "green")


def list_spooled(sender_id):
    spool = get_link().spool
    turns = [job.body for job in spool.list_service_jobs(1000)]
    return [turn for turn in turns if turn["conversation_id"] == spool.hash_identifier(sender_id)]


def load_agent_with(**endpoints):
    return load_agent(sys.argv[1], endpoints=AvailableEndpoints(**endpoints))


def get_settings_error(action):
    try:
        action()
    except SettingsError as error:
        return str(error)
    raise AssertionError("It was accepted.")


async def each_turn_is_spooled_once():
    store = WakefulTrackerStore(db="rasa.db")
    tracker = await store.get_or_create_tracker("someone")
    tracker.update(UserUttered("one"))
    for _ in range(3):
        await store.save(tracker)
    tracker = await store.retrieve("someone")
    for event in (ActionExecuted("action_session_start"), SessionStarted(), UserUttered("two")):
        tracker.update(event)
    await store.save(tracker)
    tracker = await store.retrieve("someone")
    tracker.update(UserUttered("three"))
    await store.save(tracker)
    assert [turn["text"] for turn in list_spooled("someone")] == ["one", "two", "three"]


async def errors_stay_away_from_rasa():
    own_id = EndpointConfig(type=HOOK, wraps="memory")
    agent = await load_agent_with(tracker_store=own_id, event_broker=BROKER)
    with patch.object(Spool, "add_turns", side_effect=RuntimeError("private words")):
        assert await agent.handle_text("private words", sender_id="another")
    assert (await agent.tracker_store.retrieve("another")).latest_message.text == "private words"


async def any_store_and_the_broker_give_the_same_turns():
    ways = {
        "memory": {"tracker_store": EndpointConfig(type=HOOK, wraps="memory")},
        "own": {
            "tracker_store": EndpointConfig(
                "somewhere", type=HOOK, wraps="__main__.OwnStore", colour="green"
            )
        },
        "broker": {"tracker_store": EndpointConfig(type="sql"), "event_broker": BROKER},
    }
    ids = set()
    for name, endpoints in ways.items():
        agent = await load_agent_with(**endpoints)
        await agent.handle_message(UserMessage("bye", None, name, None, "slack", "m1"))
        tracker = await agent.tracker_store.retrieve(name)
        tracker.update(AgentUttered("Take care.", timestamp=2e9))
        await agent.tracker_store.save(tracker)
        turns = list_spooled(name)
        assert [turn["role"] for turn in turns] == ["seeker", "bot", "counselor"], name
        assert turns[0]["channel"] == "slack"
        ids.add(tuple(turn["id"] for turn in turns))
    assert len(ids) == 1


async def erasure_deletes_only_trackers_that_began_before_it():
    for wraps in ("sql", "memory"):
        store = WakefulTrackerStore(wraps=wraps, **({"db": "erased.db"} if wraps == "sql" else {}))
        link = get_link()
        for sender_id in ("erased", "returned", "other"):
            await store.get_or_create_tracker(sender_id)
        ages = {"erased": 0, "returned": 60}
        link.tracker_eraser.add_erasures(
            {compute_erasure_digest(link.spool.hash_identifier(k)): v for k, v in ages.items()}
        )
        for _ in range(600):
            if "erased" not in await store.keys():
                break
            await asyncio.sleep(0.1)
        assert sorted(await store.keys()) == ["other", "returned"], wraps


async def mistakes_are_refused():
    assert "wraps is redsi" in get_settings_error(lambda: WakefulTrackerStore(wraps="redsi"))
    assert "did not load" in get_settings_error(lambda: WakefulTrackerStore(dialect="mssql+pyodbc"))
    agent = await load_agent_with()
    desk = DeskSettings("Wait.", "Goodbye.", imminent_intent="absent")
    assert "not in the bot's domain" in get_settings_error(
        lambda: Relay(get_link(), lambda: agent, {}, desk)
    )
    first = Relay(get_link(), lambda: agent, {}, None)
    assert "another process" in get_settings_error(
        lambda: Relay(get_link(), lambda: agent, {}, None)
    )
    await first.stop()


for scenario in sys.argv[2:]:
    asyncio.run(globals()[scenario]())
    print(f"passed {scenario}")
