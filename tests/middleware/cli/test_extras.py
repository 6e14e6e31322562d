"""The base installation, simulated by making the `train` extra's packages unimportable."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from importlib.abc import MetaPathFinder

class MissingPackages(MetaPathFinder):
    def find_spec(self, name, path, target=None):
        if name in {"accelerate", "captum", "peft", "torch", "transformers"}:
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, MissingPackages())
from wakeful.cli.main import main
main()
"""


@pytest.fixture
def run_without_extra(tmp_path):
    turns = [{"role": "seeker", "text": "My mother died and I cannot get over the funeral."}]
    lines = [json.dumps({"id": f"c{index}", "turns": turns}) for index in range(30)]
    (tmp_path / "chats.jsonl").write_text("\n".join(lines))

    def run_command(*arguments):
        command = [sys.executable, "-c", SCRIPT, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run_command


@pytest.mark.parametrize("command", [["explain"], ["train", "tags"], ["train", "outcome"]])
def test_command_that_needs_torch_names_the_extra(run_without_extra, command):
    process = run_without_extra(*command, "chats.jsonl", "--out", "output")
    assert process.returncode == 1
    assert "pip install '.[train]'" in process.stderr
    assert "Traceback" not in process.stderr


def test_report_finds_keywords_without_torch(run_without_extra, tmp_path):
    process = run_without_extra("report", "chats.jsonl", "--out", "report.html")
    assert process.returncode == 0, process.stderr
    assert "the most telling words were" in (tmp_path / "report.html").read_text("utf-8")
