"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from wakeful_models.transcripts.location import TranscriptLocation

Transcripts = Annotated[
    TranscriptLocation,
    typer.Argument(
        metavar="FILE",
        parser=TranscriptLocation.parse,
        help="JSON Lines, CSV, xlsx, a Rasa tracker dump or database (file or URL), or `store`.",
    ),
]
Config = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, as YAML.")]
Models = Annotated[Path | None, typer.Option(metavar="DIR", help="A bundle from `wakeful train`.")]
ResultsOut = Annotated[Path, typer.Option(metavar="FILE.jsonl", help="Where the results go.")]
BundleOut = Annotated[Path, typer.Option(metavar="DIR", help="Where the bundle goes.")]
Labels = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Labels and survey answers, as a second table.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")]
