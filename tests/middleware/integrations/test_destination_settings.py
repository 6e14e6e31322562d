import json
import re

import pytest

from support.processes import ROOT
from wakeful.settings.root import load_settings
from wakeful_models.core.errors import WakefulError

EXAMPLES = sorted((ROOT / "config/examples").glob("*.yml"))
URL = "http://127.0.0.1:1"
HOOK = {"kind": "webhook", "url": URL, "secret": "whsec_hunter2A"}
CIVICRM = {"kind": "civicrm", "url": URL, "api_key": "hunter2", "session_field": "Own.id"}
CHATWOOT = {"url": URL, "account_id": 1, "api_token": "hunter2"}
TWILIO = {"account_sid": "AC" + "0" * 32, "auth_token": "hunter2"}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_loads_once_its_variables_are_set(path, monkeypatch):
    variables = re.findall(r"\$\{(\w+)\}", path.read_text())
    for variable in variables:
        monkeypatch.setenv(variable, f"{URL}/hunter2")
    settings = load_settings(path)
    assert settings.crm.destinations or settings.listeners.twilio
    assert "hunter2" not in repr(settings)
    monkeypatch.delenv(variables[0])
    with pytest.raises(WakefulError, match=f"{variables[0]} is not set"):
        load_settings(path)


def build_destination(name="d", **values):
    return {"crm": {"destinations": {name: values}}}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (build_destination(url=URL), "destinations.d: It needs a `kind`, one of: webhook"),
        (build_destination("crm", **HOOK), "not `crm`"),
        (build_destination(**HOOK, colour="red"), "crm.destinations.d.colour: Unknown key"),
        (
            build_destination(**HOOK, events=["risk.rised"]),
            "events.0: Input should be 'risk.raised'",
        ),
        (build_destination(**HOOK, fields={"a": "risk.levle"}), "The nearest is risk.level"),
        (build_destination(**HOOK, fields={"a": "id"}), "needs include_conversation_id"),
        (build_destination(**HOOK, fields={"a": "risk.evidence.text"}), "needs include_text"),
        (build_destination(**HOOK, values={"a": {"b": "c"}}), "values.a: no such field"),
        (build_destination(**CIVICRM), "d.fields: Field required"),
        (build_destination(**CIVICRM, fields={"id": "session_id"}), "id identifies the record"),
        (build_destination(kind="slack", url="hunter2"), "d.url: Input should be a valid URL"),
        (build_destination(kind="slack", url=URL, include_text=True), "not for rooms or notes"),
        (build_destination(kind="chatwoot", **CHATWOOT, labels={"grief": "A b"}), "small letters"),
        ({"listeners": {"chatwoot": CHATWOOT}}, "Give the webhook's `secret`"),
        ({"listeners": {"chatwoot": {**CHATWOOT, "url_secret": "hunter2"}}}, "24 or more"),
        ({"listeners": {"chatwoot": {**CHATWOOT, "secret": "hunter2\nx"}}}, "one line"),
        ({"listeners": {"twilio": TWILIO}}, "twilio.staff: Field required"),
        ({"listeners": {"twilio": {**TWILIO, "staff": ["*"]}}}, "matches everyone"),
    ],
)
def test_bad_setting_names_its_key_and_remedy(tmp_path, values, expected):
    (tmp_path / "w.yml").write_text(json.dumps(values))
    with pytest.raises(WakefulError, match=re.escape(expected)) as error:
        load_settings(tmp_path / "w.yml")
    assert "hunter2" not in str(error.value)
