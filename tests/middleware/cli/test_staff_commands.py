import json

import pytest

from support.helpline import THOUGHTS


@pytest.fixture
def helpline(helpline, monkeypatch):
    monkeypatch.setenv("WAKEFUL_DATABASE_URL", helpline.settings.database_url.get_secret_value())
    return helpline


def test_accounts_are_made_and_disabled(run_cli, helpline, monkeypatch):
    monkeypatch.setattr("wakeful.cli.store.time.time", lambda: helpline.now)
    link = run_cli("users", "add", "Night Lead", "--role", "Supervisor").split()[-1]
    assert "Agreement" in helpline.client.post(link).text
    assert "already" in run_cli("users", "add", "night  lead", expect_failure=True)
    run_cli("users", "disable", "night lead")
    assert run_cli("users", "list") == "Night Lead  supervisor  disabled\n"


def test_tokens_are_made_and_revoked(run_cli, helpline):
    token = run_cli("tokens", "add", "desk", "--scope", "full").strip()
    assert helpline.client.get(
        "/v1/alerts", headers={"Authorization": f"Bearer {token}"}
    ).is_success
    run_cli("tokens", "revoke", "desk")
    assert run_cli("tokens", "list") == ""


def test_export_is_scrubbed_private_and_never_overwrites(run_cli, helpline, tmp_path):
    helpline.post_turn(f"{THOUGHTS}, write to me@example.org", conversation="+15550100001")
    helpline.advance_past_idle_timeout()
    run_cli("export", "--out", "chats.jsonl")
    text = (tmp_path / "chats.jsonl").read_text()
    assert json.loads(text)["turns"][0]["text"].endswith("write to [email]")
    assert "5550100001" not in text
    assert (tmp_path / "chats.jsonl").stat().st_mode & 0o077 == 0
    assert "exists" in run_cli("export", "--out", "chats.jsonl", expect_failure=True)
    assert "erased: 1" in run_cli("erase", "+15550100001")
    assert "Nothing is stored" in run_cli("erase", "+15550100001", expect_failure=True)
