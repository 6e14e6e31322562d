import openpyxl
import pytest

from wakeful.settings.root import Settings
from wakeful.workflows.sources import open_source
from wakeful_models.transcripts.location import TranscriptLocation
from wakeful_models.transcripts.source import read_conversations


class TranscriptFiles:
    """Writes files and reads them as the commands do. Keywords are the `transcripts` settings."""

    def __init__(self, directory):
        self.directory = directory

    def write(self, content, name="chats.csv"):
        path = self.directory / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_workbook(self, sheets, name="chats.xlsx", hidden=()):
        workbook = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        workbook.save(self.directory / name)
        return self.directory / name

    def open_source(self, file, labels=None, **layout):
        path = self.write(file) if isinstance(file, str | bytes) else file
        location = path if isinstance(path, TranscriptLocation) else TranscriptLocation.parse(path)
        table = self.write(labels, "labels.csv") if isinstance(labels, str) else labels
        return open_source(location, Settings(transcripts=layout), table)

    def read_records(self, file, labels=None, **layout):
        return list(self.open_source(file, labels, **layout).read_records())

    def read_conversations(self, file, labels=None, **layout):
        return [chat for _, chat in read_conversations(self.open_source(file, labels, **layout))]


@pytest.fixture
def files(tmp_path):
    return TranscriptFiles(tmp_path)
