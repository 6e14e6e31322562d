import ipaddress
import re

import httpx
import pytest
import yaml

from support.loopback import TOKEN
from support.processes import ROOT
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.service import Service
from wakeful.settings.root import Settings, load_settings


@pytest.mark.parametrize(("trusted", "expected"), [("127.0.0.0/24", 401), ("192.0.2.1", 429)])
def test_staff_behind_a_trusted_proxy_have_separate_limits(
    trusted, expected, analyzer, create_database, monkeypatch, caplog
):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", trusted)
    monkeypatch.setattr("wakeful.access.passwords._MAX_FAILURES_PER_ADDRESS", 1)
    service = Service(Settings(database_url=create_database()), analyzer, lambda: 1e9)
    with serve_in_background(create_app(service, TOKEN)) as url:
        status_codes = [
            httpx.post(
                f"{url}/console/sign-in",
                data={"name": "night", "password": "wrong"},
                headers={"X-Forwarded-For": address},
                trust_env=False,
            ).status_code
            for address in ("198.51.100.1", "198.51.100.2")
        ]
    assert status_codes == [401, expected]
    assert ("FORWARDED_ALLOW_IPS" in caplog.text) == (expected == 429)


def test_compose_defaults_trust_its_network_and_mount_valid_settings(monkeypatch):
    text = (ROOT / "config/deploy/compose.yml").read_text()
    for _ in range(2):
        text = re.sub(r"\$\{\w+:-([^${}]*)\}", r"\1", text)
    compose = yaml.safe_load(text)
    replica, [network] = (
        compose["services"]["first"],
        compose["networks"]["default"]["ipam"]["config"],
    )
    gateway = ipaddress.ip_network(network["subnet"])[1]
    assert gateway in ipaddress.ip_network(replica["environment"]["FORWARDED_ALLOW_IPS"])
    source, target, _ = replica["volumes"][0].split(":")
    assert replica["command"][-2:] == ["--config", target]
    assert "WAKEFUL_PUBLIC_URL" in replica["environment"]
    monkeypatch.setenv("WAKEFUL_PUBLIC_URL", "https://wakeful.example.org")
    assert load_settings(ROOT / "config/deploy" / source).base_url == "https://wakeful.example.org"
