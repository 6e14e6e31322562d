"""`python -m wakeful_rasa`: inspect the spool."""

import argparse
import os
import sys
from pathlib import Path

from wakeful_rasa.relay.conversations import ConversationRepository
from wakeful_rasa.settings import PluginSettings, SettingsError
from wakeful_rasa.spool import SPOOL_FILE, QueueName, Spool

# The BROWSER and WATCH queues hold jobs in normal operation.
_REPORTED_QUEUES = (QueueName.SERVICE, QueueName.BOT, QueueName.SEEKER, QueueName.DESK)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m wakeful_rasa")
    default = os.environ.get("WAKEFUL_SPOOL") or PluginSettings.spool
    parser.add_argument("--spool", type=Path, default=default, help="the spool's directory")
    commands = parser.add_subparsers(dest="command", required=True)
    backlog = commands.add_parser("backlog", help="count what has not been delivered yet")
    backlog.add_argument("--max-seconds", type=float, help="fail if anything has waited longer")
    lookup = commands.add_parser("conversation-id", help="give Wakeful's id for a Rasa sender id")
    lookup.add_argument("sender_id")
    arguments = parser.parse_args()
    if not (arguments.spool / SPOOL_FILE).exists():
        sys.exit(f"{arguments.spool} holds no spool. Run this where Rasa runs, or use --spool.")
    try:
        spool = Spool(arguments.spool)
    except SettingsError as error:
        sys.exit(str(error))
    if arguments.command == "backlog":
        _print_backlog(spool, arguments.max_seconds)
    else:
        conversation = ConversationRepository(spool).find([arguments.sender_id])
        print(conversation.id if conversation else spool.hash_identifier(arguments.sender_id))


def _print_backlog(spool: Spool, max_seconds: float | None) -> None:
    backlogs = {queue: spool.get_backlog(queue) for queue in _REPORTED_QUEUES}
    for queue, backlog in backlogs.items():
        age = f", the oldest for {backlog.oldest_seconds:.0f} s" if backlog.oldest_seconds else ""
        print(f"to the {queue.value}: {backlog.waiting} waiting, {backlog.refused} refused{age}")
    if max_seconds is not None and any(b.oldest_seconds > max_seconds for b in backlogs.values()):
        sys.exit(f"Something has waited over {max_seconds:g} s. Rasa's log says why.")


if __name__ == "__main__":
    main()
