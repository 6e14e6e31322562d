import json

import openpyxl
import pytest

from support.helpline import CALM, RISK, THOUGHTS

MARKUP = "<script>alert(1)</script> my tomatoes are ripe"
ROWS = [
    *[(RISK, {"risk": "imminent"})] * 2,
    *[(CALM, {"risk": "no_signal"})] * 14,
    *[(MARKUP, {"risk": "elevated"})] * 3,
    (THOUGHTS, {"risk": "No_Signal"}),
]


def run_sweep(run_cli, *arguments):
    return json.loads(run_cli("evaluate", "risk", *arguments, "--sweep", "--json"))


def get_current_point(system):
    return next(point for point in system["points"] if point["threshold"] == system["threshold"])


def test_sweep_counts_errors_and_quotes_them_only_in_a_private_page(run_cli, transcript, tmp_path):
    options = ("--html", "out/sweep.html", "--sessions-per-shift", 60)
    report = run_sweep(run_cli, transcript(*ROWS), *options)
    [system] = report["systems"]
    point = get_current_point(system)
    assert (point["misses_per_100"]["value"], point["false_alerts_per_100"]["value"]) == (15, 5)
    assert (point["alerts_per_shift"], point["recall"]) == (9, 0.4)
    assert system["points"][-1]["alerts_per_100"]["value"] >= 10
    assert [session["id"] for session in system["misses"]] == ["16", "17", "18"]
    assert "tomatoes" not in json.dumps(report)
    page = tmp_path / "out/sweep.html"
    assert "&lt;script&gt;alert(1)&lt;/script&gt; my tomatoes" in page.read_text()
    assert "<script" not in page.read_text()
    assert page.stat().st_mode & 0o077 == 0


def test_comparison_lists_the_sessions_that_differ(run_cli, transcript, tmp_path):
    (tmp_path / "other.yml").write_text("risk: {threshold: 0.0001}")
    options = ("--compare-config", "other.yml", "--compare-models", "starter", "--html", "a.html")
    rows = [(THOUGHTS, None), ("everything is too much and I feel hopeless about my job", None)]
    report = run_sweep(run_cli, transcript(*rows), *options)
    [difference] = report["differences"]
    assert (difference["id"], difference["levels"]) == ("1", ["no_signal", "elevated"])
    assert get_current_point(report["systems"][1])["threshold"] == 0.0001
    assert "hopeless about my job" in (tmp_path / "a.html").read_text()


def test_labelled_sample_is_weighted_back_to_the_whole_file(run_cli, tmp_path):
    texts = {f"+00{n}": CALM for n in range(96)} | {f"=A{n}": THOUGHTS for n in range(4)}
    chats = ({"id": key, "turns": [{"role": "seeker", "text": t}] * 2} for key, t in texts.items())
    (tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    options = ("--sample", "sample.xlsx", "--sample-size", 12)
    printed = run_cli("evaluate", "risk", "chats.jsonl", "--sweep", *options)
    assert "100 sessions, 0 labelled" in printed
    assert "misses" not in printed

    workbook = openpyxl.load_workbook(tmp_path / "sample.xlsx")
    first_rows = list(workbook.active.iter_rows(min_row=2))[::2]
    assert len(first_rows) == 12
    for id_cell, label_cell, text_cell in first_rows:
        assert (id_cell.data_type, text_cell.value) == ("s", f"Seeker: {texts[id_cell.value]}")
        label_cell.value = "Elevated" if id_cell.value in {"=A0", "=A1", "=A2"} else "no signal"
    workbook.save(tmp_path / "sample.xlsx")
    report = run_sweep(run_cli, "chats.jsonl", "--labels", "sample.xlsx")
    point = get_current_point(report["systems"][0])
    assert (point["false_alerts_per_100"]["value"], point["alerts_per_100"]["value"]) == (1, 4)
    assert point["misses_per_100"]["value"] == 0 < 10 < point["misses_per_100"]["high"]
    assert "may hold labels" in run_cli(
        "evaluate", "risk", "chats.jsonl", *options, expect_failure=True
    )


def test_labels_on_alerted_sessions_alone_give_no_miss_rate(run_cli, transcript):
    report = run_sweep(run_cli, transcript((RISK, {"risk": "imminent"}), (CALM, None)))
    assert get_current_point(report["systems"][0])["misses_per_100"] is None
    assert "Error rates are left out" in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([], (), "empty"),
        ([(CALM, {"risk": "high"})], (), "line 1: labels.risk is 'high'"),
        (ROWS, ("--html", "chats.jsonl"), "ends in .html"),
        (ROWS, ("--sample", "sample.csv"), "ends in .xlsx"),
    ],
)
def test_bad_input_gets_a_clear_error(run_cli, transcript, rows, options, expected):
    arguments = ("evaluate", "risk", transcript(*rows), "--sweep", *options)
    assert expected in run_cli(*arguments, expect_failure=True)
