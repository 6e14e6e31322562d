import pytest

from support.processes import ROOT
from wakeful.settings.root import Settings, load_settings
from wakeful_models.core.errors import WakefulError


def test_sample_file_states_the_defaults():
    assert load_settings(ROOT / "config/wakeful.yml") == Settings()


def test_environment_overrides_the_file(tmp_path, monkeypatch):
    path = tmp_path / "w.yml"
    path.write_text("\ufeffidle_seconds: 5\r\nphrases: mine\r\n", "utf-8")
    monkeypatch.setenv("WAKEFUL_IDLE_SECONDS", "7")
    settings = load_settings(path)
    assert (settings.idle_seconds, settings.phrases) == (7, tmp_path / "mine")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("idle_seconds: -5", "idle_seconds: Input should be greater than 0"),
        ("idle_secs: 5", "idle_secs: Unknown key"),
        ("crm: {url: 'http://127.0.0.1:1'}", "WAKEFUL_CRM_SECRET"),
        ("crm: {secret: hunter2!}", "crm.secret: It must be whsec_"),
        ("api_token: 'hunter2", "line 1"),
        ("idle_seconds: 5\nidle_seconds: 6", "line 2: the key idle_seconds is repeated"),
        ("- a", "key: value"),
    ],
)
def test_bad_setting_names_the_file_and_the_key(tmp_path, text, expected):
    path = tmp_path / "w.yml"
    path.write_text(text)
    with pytest.raises(WakefulError, match=expected) as error_info:
        load_settings(path)
    assert str(error_info.value).startswith(str(path))
    assert "hunter2" not in str(error_info.value)


def test_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("WAKEFUL_IDLE_SECONDS", "nan")
    with pytest.raises(WakefulError, match=r"^WAKEFUL_IDLE_SECONDS"):
        load_settings()
