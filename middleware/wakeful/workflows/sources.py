"""Opens a command's FILE argument as a source of conversations."""

from pathlib import Path

from wakeful.settings.root import Settings
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.reader import attach_labels, open_transcript_source
from wakeful_models.transcripts.source import Source


def open_source(
    location: TranscriptLocation, settings: Settings, labels: Path | None = None
) -> Source:
    if location.is_store:
        from wakeful.store.export import open_store_source

        source = open_store_source(settings)
    else:
        source = open_transcript_source(location, settings.transcripts, settings.idle_seconds)
    return attach_labels(source, labels, settings.transcripts) if labels else source
