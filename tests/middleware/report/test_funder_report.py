import base64
import json
import re
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest

from support.helpline import START, THOUGHTS
from wakeful.analysis.files import analyze_file
from wakeful.analysis.result_tables import write_csv
from wakeful.analysis.source_summary import build_file_result
from wakeful.report.people import PeopleCounter
from wakeful.report.scope import Scope
from wakeful.report.suppression import SuppressionPolicy
from wakeful.settings.root import Settings
from wakeful.workflows.sources import open_source
from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.location import TranscriptLocation

FORMULA = '=HYPERLINK("x")'
SVG = '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>'
JANUARY = {
    "first": datetime.fromisoformat("2027-01-01"),
    "last": datetime.fromisoformat("2027-01-31"),
}


def build_chat(number):
    """The first 60 are in January, from 50 people; the other 20 are in December."""
    at, is_at_risk = START - 30 * 86_400 * (number >= 60), number % 3 == 0
    question = "Are you thinking about killing yourself?"
    turns = [
        {"role": "seeker", "text": THOUGHTS if is_at_risk else "my exams start soon", "at": at},
        {"role": "bot", "text": question, "at": at + 1},
        {"role": "counselor", "text": question if number % 12 else "Tell me more.", "at": at + 30},
    ]
    labels = {"person": f"person {number % 50}", "improved": number % 4 > 0}
    if number < 40:
        labels["tags"] = [("Exam stress", "exam  Stress", "Housing", "Grief")[number % 4]]
    if number in {0, 1}:
        labels["tags"].append("Zebedee's case")
    region = "Tiny island" if number < 2 else FORMULA if number < 22 else "North"
    return {"id": f"c{number}", "turns": turns, "labels": labels, "Region": region}


@pytest.fixture(scope="module")
def results_path(analyzer, tmp_path_factory):
    path = tmp_path_factory.mktemp("funder") / "chats.jsonl"
    path.write_text("".join(json.dumps(build_chat(number)) + "\n" for number in range(80)))
    source = open_source(TranscriptLocation.parse(path), Settings())
    output_path = path.with_name("results.jsonl")
    analyze_file(
        analyzer, source, output_path, lambda a: build_file_result(analyzer, a).model_dump_json()
    )
    return output_path


@pytest.fixture(scope="module")
def page(run_report, results_path):
    xlsx = results_path.with_name("tables.xlsx")
    return run_report(results_path, xlsx=xlsx, by=["region"], **JANUARY)


def test_people_outcomes_and_suicide_questions_are_counted(page):
    assert list(page.get_table("People").values()) == [["50"], ["10"], ["20%"]]
    assert page.get_table("Survey outcomes")["Better off"] == ["45", "75%"]
    assert page.get_table("Asking about suicide where risk showed")["Asked"] == ["15", "75%"]


def test_own_tags_are_counted_without_suggestions(page):
    assert page.get_table("Issue tags") == {
        "Exam stress": ["20", "50%"],
        "Grief": ["10", "25%"],
        "Housing": ["10", "25%"],
    }
    assert "Zebedee" not in page.html


def test_previous_period_is_in_no_other_figure(page):
    assert page.get_table("This period and the one before")["Conversations"] == ["60", "20"]
    assert "1 December 2026 to 31 December 2026" in page.text
    assert "There were 60 conversations." in page.text


def test_breakdown_rounds_the_groups_beside_a_suppressed_one(page):
    table = page.get_table("By region")
    assert table["North"][:2] == ["about 40", "about 26%"]
    assert table["Other or unknown"][:2] == ["under 5", "too few"]
    assert "Tiny" not in page.html


def test_workbook_has_every_table_with_the_same_suppression(page, results_path):
    content = results_path.with_name("tables.xlsx").read_bytes()
    assert base64.b64decode(re.search(r'sheet;base64,([^"]+)', page.html)[1]) == content
    workbook = openpyxl.load_workbook(BytesIO(content))
    rows = [[cell for cell in row if cell is not None] for s in workbook for row in s.values]
    first_cells = {row[0] for row in rows if row}
    for title in page.tables:
        assert {title, *page.get_table(title)} <= first_cells
    assert ["Better off", 45, 0.75] in rows
    assert ["Share returning", 0.2] in rows
    assert ["At elevated or imminent risk", 0.33, 0.35] in rows
    assert ["Other or unknown", "under 5", *["too few"] * 4] in rows
    assert FORMULA in first_cells
    assert not any(c.data_type == "f" for sheet in workbook for row in sheet for c in row)
    assert not re.search("Tiny|Zebedee|person 1", str(rows))


def test_results_give_the_same_tables_as_transcripts_without_encoding(
    page, run_report, results_path, analyzer, monkeypatch
):
    transcripts = run_report(results_path.with_name("chats.jsonl"), by=["region"], **JANUARY)
    assert page.tables == transcripts.tables
    assert "SHAP" not in transcripts.text
    monkeypatch.setattr(analyzer.turn_pipeline.encoder, "encode", pytest.fail)
    assert "the transcripts, not" in run_report(results_path, sections="keywords").text


def test_sections_title_and_logo_come_from_the_settings(run_report, results_path, tmp_path):
    (tmp_path / "logo.svg").write_text(SVG)
    config = tmp_path / "wakeful.yml"
    config.write_text("report: {title: <Ours>, logo: logo.svg, sections: [tags, People]}")
    page = run_report(results_path, config=config)
    assert re.findall(r'"#section-\d+">(.*?)<', page.html) == [
        "What people talked about",
        "People served",
    ]
    assert "<h1>&lt;Ours&gt;</h1>" in page.html
    assert f"data:image/svg+xml;base64,{base64.b64encode(SVG.encode()).decode()}" in page.html
    assert "imminent" not in page.text


def test_invalid_options_name_the_cause(run_report, results_path, tmp_path):
    (workbook := tmp_path / "labels.xlsx").touch()
    for options, message in (
        ({"sections": "risk,rsik"}, "--sections.*'people'"),
        ({"by": ["Regoin"]}, "--by Regoin: no conversation has that column.*Region"),
        ({"logo": results_path}, "not a PNG"),
        ({"logo": tmp_path / "missing.png"}, "no such logo"),
        ({"xlsx": workbook, "labels": workbook}, "other than the input"),
    ):
        with pytest.raises(WakefulError, match=message):
            run_report(results_path, **options)
    write_csv(results_path.read_text().splitlines, table := tmp_path / "results.csv")
    with pytest.raises(WakefulError, match=r"--out results\.jsonl"):
        run_report(table)


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("2027-01-01 2027-03-31", "2026-10-01 2026-12-31"),
        ("2027-03-01 2027-03-31", "2027-02-01 2027-02-28"),
        ("2026-04-01 2027-03-31", "2025-04-01 2026-03-31"),
        ("2027-01-08 2027-01-14", "2027-01-01 2027-01-07"),
        ("0001-01-01 9999-12-31", ""),
    ],
)
def test_previous_period_has_equal_length(period, expected):
    scope = Scope(*map(date.fromisoformat, period.split()))
    assert " ".join(map(str, scope.previous_dates or ())) == expected


def test_a_few_returning_people_cannot_be_derived_from_the_number_served():
    def format_figures(returning_count):
        people = PeopleCounter()
        for number in range(102):
            people.add(str(number % (102 - returning_count)))
        return people.format_figures(SuppressionPolicy(5))

    assert format_figures(1) == format_figures(3)
