import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import openpyxl

from support.helpline import CALM, RISK
from support.processes import WAKEFUL, build_environment


def test_demo_prints_alerts_and_closes_in_order(tmp_path):
    output = subprocess.check_output(
        [*WAKEFUL, "demo"], cwd=tmp_path, env=build_environment(), text=True
    )
    expected = ["risk no_signal", "risk.raised: elevated", "risk.raised: imminent"]
    expected += ["follow_up.needed: imminent", "by inactivity, premature", "by request, completed"]
    expected += ["safeguarding.raised", "follow_up.needed: unanswered"]
    indexes = [output.index(text) for text in expected]
    assert indexes == sorted(indexes)
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_model_library():
    command = [sys.executable, "-X", "importtime", "-m", "wakeful", "--help"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "analyze" in process.stdout
    assert [name for name in ("torch", "onnxruntime", "numpy") if name in process.stderr] == []


def test_serve_refuses_to_start_without_a_token(run_cli):
    assert "WAKEFUL_API_TOKEN" in run_cli("serve", expect_failure=True)


def test_analyze_gives_each_conversation_the_contracts_result(results):
    calm, risky = results([CALM, RISK])
    assert (calm["id"], calm["status"], calm["risk"]["level"]) == ("0", "closed", "no_signal")
    assert (risky["risk"]["level"], risky["departure"]["ending"]) == ("imminent", "unanswered")
    nulls = {name for name in ("early_warning", "outcome", "helpfulness") if risky[name] is None}
    assert nulls == set(risky["unavailable"])


def test_analyze_names_a_bad_line_and_keeps_the_rest(run_cli, transcript, tmp_path):
    source = transcript((CALM, None), (RISK, None))
    source.write_text(source.read_text().replace("\n", "\n{oops\n", 1))
    assert "line 2: not JSON" in run_cli(
        "analyze", source, "--out", "out.jsonl", expect_failure=True
    )
    written = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in written] == ["0", "1"]


def test_analyze_overwrites_neither_its_input_nor_good_results(run_cli, transcript, tmp_path):
    source = transcript((CALM, None))
    before = source.read_bytes()
    assert "--out" in run_cli("analyze", source, "--out", source.name, expect_failure=True)
    (tmp_path / "empty").touch()
    assert "empty" in run_cli("analyze", "empty", "--out", source, expect_failure=True)
    assert source.read_bytes() == before


def test_analyze_reads_a_mapped_table_and_writes_a_workbook(run_cli, tmp_path):
    (tmp_path / "chats.csv").write_text(f"Ref;Who;Message\n7;Texter;{RISK}\n7;Buddy;I'm here\n")
    settings = "transcripts: {columns: {conversation_id: Ref}, roles: {Buddy: counselor}}"
    (tmp_path / "ours.yml").write_text(settings)
    run_cli("analyze", "chats.csv", "--out", "new/out.xlsx", "--config", "ours.yml")
    header, row = openpyxl.load_workbook(tmp_path / "new/out.xlsx").active.values
    result = dict(zip(header, row, strict=True))
    assert (result["id"], result["risk_level"], result["turn_count"]) == ("7", "imminent", 2)
    assert "End the name in .jsonl" in run_cli(
        "explain", "chats.csv", "--out", "a.csv", expect_failure=True
    )


def test_analyze_reads_a_database_url_and_never_overwrites_a_database(run_cli, tmp_path):
    event = json.dumps({"event": "user", "timestamp": 1_800_000_000, "text": RISK})
    with closing(sqlite3.connect(tmp_path / "rasa.db")) as connection, connection:
        connection.execute("CREATE TABLE events (id, sender_id, data)")
        connection.execute("INSERT INTO events VALUES (1, 'ann', ?)", [event])
    url = f"sqlite:///{tmp_path}/rasa.db"
    assert "--out" in run_cli("analyze", url, "--out", "rasa.db", expect_failure=True)
    run_cli("analyze", url, "--out", "out.csv")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["risk_level"]) == ("ann", "imminent")


def test_explain_gives_supporting_turns_and_filtered_keywords(results):
    texts = ["hello, since the funeral I miss my mother so much", "我奶奶上周去世了，我很想念她"]
    english, chinese = (
        next(tag for tag in result["tags"] if tag["tag"] == "grief")
        for result in results(texts, command="explain")
    )
    assert english["turns"][0]["text"] == texts[0]
    assert "funeral" in english["keywords"]
    assert "去世" in chinese["keywords"]
    assert not {"hello", "the", "since", "我", "了"} & {*english["keywords"], *chinese["keywords"]}


def test_own_phrase_pack_adds_to_the_copied_ones(run_cli, tmp_path):
    run_cli("phrases", "copy", "mine")
    (tmp_path / "mine/ours.yml").write_text("groups: {disclosure: {phrases: [code purple]}}")
    output = run_cli("phrases", "try", "Code Purple, bye", "--phrases", "mine")
    assert "disclosure: 'Code Purple'" in output
    assert "goodbye: 'bye'" in output
    assert "may hold edits" in run_cli("phrases", "copy", "mine", expect_failure=True)


def test_dead_letters_are_listed_and_replayed(run_cli, helpline, monkeypatch):
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    helpline.crm.build_response = lambda event: (400, {})
    helpline.post_turn(RISK)
    for _ in range(3):
        helpline.advance_clock(5)
    assert helpline.crm.requests[0]["id"] in run_cli("dead-letters", "list")
    assert "Queued again: 1" in run_cli("dead-letters", "replay")
    assert "no dead letters" in run_cli("dead-letters", "list")
