import shutil
import subprocess

import pytest
import yaml

from support.processes import build_environment
from support.providers import SEEKERS
from support.rasa_stack import RASA_BIN, RASA_VARIABLES, SAMPLE, Stack

FORM = """
domain:
  forms: {intake: {required_slots: [age]}}
  slots:
    age:
      type: text
      mappings: [{type: from_text, not_intent: sign_up, conditions: [{active_loop: intake}]}]
  responses: {utter_ask_age: [{text: "How old are you?"}]}
rule:
  rule: Ask for an age
  steps: [{intent: sign_up}, {action: intake}, {active_loop: intake}]
"""


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The sample bot, with a form and a component that fails on one word."""
    if not (RASA_BIN / "rasa").exists():
        pytest.fail("Rasa is not installed. Run `make test`, which installs it.")
    project = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("rasa") / "project")
    names = ("domain.yml", "config.yml", "data/rules.yml")
    domain, config, rules = files = [yaml.safe_load((project / n).read_text()) for n in names]
    form = yaml.safe_load(FORM)
    for section, more in form["domain"].items():
        domain.setdefault(section, {}).update(more)
    domain["intents"].append("sign_up")
    rules["rules"].append(form["rule"])
    config["pipeline"].append({"name": "failing_nlu.FailingNlu"})
    for name, content in zip(names, files, strict=True):
        (project / name).write_text(yaml.safe_dump(content))
    command = [RASA_BIN / "rasa", "train", "--fixed-model-name", "sample"]
    done = subprocess.run(
        command, cwd=project, env=build_environment(**RASA_VARIABLES), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return project / "models/sample.tar.gz"


@pytest.fixture(scope="session")
def stack(model, tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), model) as stack:
        stack.start_service()
        stack.start_rasa()
        yield stack
        for secret in ("pills", "exams", "1555777", "-secret", "meta-", "a-desk-token"):
            assert secret not in stack.read_log()


@pytest.fixture(params=SEEKERS)
def seeker(request, stack):
    return SEEKERS[request.param](stack)


@pytest.fixture
def texter(stack):
    return SEEKERS["sms"](stack)
