"""`wakeful erase` and `wakeful export`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from wakeful.cli.options import Config
from wakeful.cli.store import begin_audited_write, get_cli_actor, open_store
from wakeful_models.core.errors import WakefulError


def erase_conversation(
    identifier: Annotated[
        str, typer.Argument(metavar="ID", help="A conversation, session or case id, or an address.")
    ],
    config: Config = None,
) -> None:
    """Delete all that the store holds about one person."""
    from wakeful.privacy.erasure import erase_person
    from wakeful.settings.root import load_settings

    settings = load_settings(config)
    database, actor = open_store(settings), get_cli_actor()
    erasure = erase_person(
        database, settings.listeners, identifier, actor, time.time(), must_wait=True
    )
    if not erasure.sessions:
        raise WakefulError(erasure.message)
    print(erasure.message)


def export_sessions(
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="It must not exist yet.")],
    config: Config = None,
) -> None:
    """Write the closed sessions, scrubbed and labelled, for training."""
    from wakeful.settings.root import load_settings
    from wakeful.store.audit import insert_audit_entry
    from wakeful.store.export import iter_stored_conversations, scrub_conversation

    settings, session_count = load_settings(config), 0
    with begin_audited_write(settings) as (connection, actor, now):
        out.touch(mode=0o600, exist_ok=False)
        insert_audit_entry(connection, actor, "exported all closed sessions", "", now)
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for conversation in iter_stored_conversations(
            open_store(settings), settings.tags.risk_tags
        ):
            file.write(scrub_conversation(conversation).model_dump_json(exclude_none=True) + "\n")
            session_count += 1
    print(
        f"Sessions written to {out}: {session_count}. Scrubbing misses most names and places, "
        "so guard the file as you guard the transcripts."
    )
