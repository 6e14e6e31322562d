import copy
import csv
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from support.helpline import CALM, RISK
from wakeful.analysis import result_tables
from wakeful.analysis.checkpoint import build_run_fingerprint, open_journal
from wakeful.analysis.files import analyze_file
from wakeful.analysis.source_summary import SourceSummary, build_file_result
from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.reader import attach_labels

FORMULAS = ["=1+1", "+44 7700", "-2+3", "@SUM(A1)", " \t=1", "＝1", "a;=1", "#N/A", "007"]


@pytest.fixture(scope="module")
def result(analyze_turns):
    predictions = {
        "early_warning": {"score": 0.31, "raised": False},
        "outcome": None,
        "source": SourceSummary().model_dump(),
        "helpfulness": {"score": -1.2},
        "unavailable": {"outcome": "Too short."},
    }
    return analyze_turns(RISK).model_dump(mode="json") | predictions


def write_results(tmp_path, suffix, results):
    path = tmp_path / f"results.{suffix}"
    getattr(result_tables, f"write_{suffix}")(lambda: map(json.dumps, results), path)
    return path


def test_csv_has_each_prediction_and_no_formula(tmp_path, result):
    path = write_results(tmp_path, "csv", [result | {"id": text} for text in FORMULAS])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    ids = [row["id"] for row in rows]
    assert [text[0] for text in ids[:6]] == ["'"] * 6
    assert ids[6:] == ["a;'=1", "#N/A", "007"]
    expected = {
        "risk_level": "imminent",
        "departure_ending": "unanswered",
        "early_warning_score": "0.31",
        "early_warning_raised": "False",
        "improved_probability": "",
        "helpfulness_score": "-1.2",
        "unavailable": "outcome: Too short.",
    }
    assert {name: rows[0][name] for name in expected} == expected
    assert "kill myself" in rows[0]["risk_evidence"]
    assert "suicide" in rows[0]["suggested_tags"].split("; ")
    assert all(float(rows[0][f"score_{t['tag']}"]) == t["score"] for t in result["tags"])


def test_workbook_keeps_text_as_text_and_continues_in_a_new_sheet(tmp_path, result, monkeypatch):
    monkeypatch.setattr(result_tables, "_MAX_SHEET_ROWS", 5)
    path = write_results(tmp_path, "xlsx", [result | {"id": text} for text in [*FORMULAS, "a\x1b"]])
    workbook = openpyxl.load_workbook(path)
    assert [(sheet["A1"].value, sheet.max_row) for sheet in workbook] == [("id", 6), ("id", 6)]
    cells = [cell for sheet in workbook for cell in sheet["A"][1:]]
    assert [cell.value for cell in cells] == [*FORMULAS, "a\ufffd"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert workbook.active["D2"].value == result["risk"]["score"]


def test_table_carries_the_date_labels_other_columns_and_kind_of_concern(analyzer, files):
    rows = (
        "conversation_id,role,text,at,Region,Priority,Volunteer,issues,session_id\n"
        "c1,seeker,my dad beats me every night,2027-01-02T23:30:00Z,North,=1+1,,School; Family,s1\n"
        "c1,counselor,I am here,2027-01-02T23:31:00Z,North,,A,,s1\n"
        "c1,counselor,So am I,2027-01-02T23:32:00Z,North,,B,,s1\n"
        "c2,seeker,hello,,,,,,\n"
    )
    local, path = copy.copy(analyzer), files.directory / "out.xlsx"
    local.settings = Settings(transcripts={"time_zone": ZoneInfo("Asia/Hong_Kong")})
    source = files.open_source(rows)
    analyze_file(local, source, path, lambda a: build_file_result(local, a).model_dump_json())
    header, *cells = openpyxl.load_workbook(path).active.values
    first, second = (dict(zip(header, row, strict=True)) for row in cells)
    expected = {
        "date": datetime.fromisoformat("2027-01-03T07:30"),
        "safeguarding_kind": "danger_abuse",
        "label_tags": "School; Family",
        "Region": "North",
        "file_Priority": "=1+1",
        "Volunteer": "A; B",
    }
    assert {name: first[name] for name in expected} == expected
    assert {second[name] for name in expected} == {None}
    # The table also serves as --labels, although it has a second column of ids.
    joined = attach_labels(source, path, Layout())
    assert next(joined.read_records()).conversation.columns["safeguarding_kind"] == "danger_abuse"


@pytest.fixture
def run(analyzer, files):
    """Analyses four chats into out.jsonl, and returns the ids that were recomputed."""

    def run(stop_at=None, recipe="recipe", second=CALM):
        texts, analyzed_ids = [RISK, second, CALM, RISK], []
        rows = "".join(f'{number},seeker,"{text}"\n' for number, text in enumerate(texts))

        def render(analysed):
            if analysed.result.id == stop_at:
                raise KeyboardInterrupt
            analyzed_ids.append(analysed.result.id)
            return analysed.result.model_dump_json()

        source = files.open_source("conversation_id,role,text\n" + rows)
        analyze_file(analyzer, source, files.directory / "out.jsonl", render, recipe)
        return "".join(analyzed_ids)

    return run


@pytest.mark.parametrize(
    ("change", "lost_bytes", "recomputed_ids"),
    [({}, 0, "3"), ({}, 1, "23"), ({"second": RISK}, 0, "123"), ({"recipe": "new"}, 0, "0123")],
)
def test_interrupted_run_resumes_from_valid_checkpoints(
    run, tmp_path, change, lost_bytes, recomputed_ids
):
    output_path, journal = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial/results"
    assert run(**change) == "0123"
    expected_bytes = output_path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        run(stop_at="3")
    assert output_path.read_bytes() == expected_bytes
    assert journal.stat().st_mode & 0o077 == 0
    journal.write_bytes(journal.read_bytes()[: -lost_bytes or None])
    output_path.unlink()
    assert run(**change) == recomputed_ids
    assert output_path.read_bytes() == expected_bytes
    assert output_path.stat().st_mode & 0o077 == 0
    assert not journal.parent.exists()


def test_second_run_for_the_same_file_is_rejected(run, tmp_path):
    with open_journal(tmp_path / "out.jsonl", ""), pytest.raises(WakefulError, match="another run"):
        run()


def test_recipe_follows_the_thresholds_and_the_phrases(analyzer, tmp_path):
    def recipe(phrase, **settings):
        (tmp_path / "ours.yml").write_text(f"groups: {{disclosure: {{phrases: [{phrase}]}}}}")
        configured = copy.copy(analyzer)
        configured.settings = Settings(phrases=tmp_path, **settings)
        return build_run_fingerprint("analyze", configured)

    first = recipe("code red")
    assert first == recipe("code red", transcripts={"roles": {"buddy": "counselor"}})
    assert first not in {recipe("code blue"), recipe("code red", risk={"threshold": 0.3})}
