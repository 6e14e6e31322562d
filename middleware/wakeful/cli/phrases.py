"""`wakeful phrases`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from wakeful_models.core.errors import WakefulError

app = typer.Typer(help="Edit and test the phrase packs.", no_args_is_help=True)


@app.command("copy")
def copy_packs(directory: Path) -> None:
    """Copy the built-in packs to a directory, to edit them."""
    from wakeful_models.text.packs import BUILT_IN_PACKS

    packs = sorted(BUILT_IN_PACKS.glob("*.yml"))
    if existing := [pack.name for pack in packs if (directory / pack.name).exists()]:
        raise WakefulError(
            f"{directory / existing[0]} exists, and may hold edits. Use an empty directory."
        )
    directory.mkdir(parents=True, exist_ok=True)
    for pack in packs:
        shutil.copyfile(pack, directory / pack.name)
    print(f"Copied {len(packs)} packs. Set `phrases: {directory.resolve()}` in the settings.")


@app.command("try")
def match_text(
    text: str,
    phrases: Annotated[Path | None, typer.Option(metavar="DIR", help="Your packs.")] = None,
) -> None:
    """Show what a message matches."""
    from wakeful_models.text.packs import Group
    from wakeful_models.text.phrases import PhraseMatcher

    hits = PhraseMatcher(phrases).find_hits(text, set(Group))
    lines = [f"{hit.concern or hit.group}: {hit.text!r} matches {hit.phrase}" for hit in hits]
    print("\n".join(lines) or "No match.")
