import json
import re
from dataclasses import replace
from datetime import UTC
from html.parser import HTMLParser

import pytest

from wakeful.cli.report import write_report
from wakeful.report.answers import Answers
from wakeful.report.data import ReportData
from wakeful.report.records import Record
from wakeful.report.scope import Scope
from wakeful.settings.report import ReportSettings
from wakeful_models.transcripts.location import TranscriptLocation


class ParsedReport(HTMLParser):
    """The text of a report, and the rows of each table by heading."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tables, self.tags = html, {}, set()
        self._texts, self._heading, self._inside = [], "", None
        self.feed(re.sub(r"(?s)<style>.*</style>", "", html))
        self.text = " ".join(" ".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.tables.setdefault(self._heading, []).append([])
        elif tag in {"td", "th"}:
            self.tables[self._heading][-1].append("")
        self._inside = tag if tag in {"td", "th", "h3"} else self._inside

    def handle_endtag(self, tag):
        self._inside = None if tag == self._inside else self._inside

    def handle_data(self, data):
        self._texts.append(data)
        if self._inside == "h3":
            self._heading = data
        elif self._inside:
            row = self.tables[self._heading][-1]
            row[-1] = " ".join([*row[-1].split(), *data.split()])

    def get_table(self, heading):
        return {row[0]: list(filter(None, row[1:])) for row in self.tables[heading][1:]}


@pytest.fixture(scope="session")
def parse_report():
    return ParsedReport


@pytest.fixture(scope="session")
def run_report(analyzer, tmp_path_factory):
    """Run the command with the analyzer that is already loaded."""

    def run(chats, out=None, **options):
        directory = tmp_path_factory.mktemp("report")
        file, out = chats, out or directory / "report.html"
        if isinstance(chats, list):
            file = directory / "chats.jsonl"
            lines = (chat if isinstance(chat, str) else json.dumps(chat) for chat in chats)
            file.write_text("".join(f"{line}\n" for line in lines))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("wakeful.report.build.Analyzer", lambda _: analyzer)
            write_report(TranscriptLocation.parse(file), out, **{"keyword_turns": 0, **options})
        return ParsedReport(out.read_text("utf-8"))

    return run


@pytest.fixture(scope="session")
def build_record(analyze_turns):
    """Return a factory of records that share one analysis result."""
    result = analyze_turns("my exams start soon", ("counselor", "Tell me more."))
    template = Record("", result, Answers(), None, (), list, frozenset())
    return lambda person, **fields: replace(template, person=str(person), **fields)


@pytest.fixture(scope="session")
def build_report_data(analyzer):
    def build(records, zone=UTC, models=analyzer, starter_plots=False, **scope):
        data = ReportData(models, ReportSettings(starter_plots=starter_plots), Scope(**scope), zone)
        for record in records:
            data.add(record)
        return data

    return build
