"""A whole conversation on the servers of `make chat`, where the console is the desk."""

import re
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import launch_chromium
from support.helpline import RISK
from support.loopback import SECRET, Crm, find_free_port, wait_until
from support.processes import WAKEFUL, build_environment
from support.providers import TIMEOUT_SECONDS
from support.rasa_stack import HOLDING, RASA_VARIABLES, RECEIVED, SAMPLE

WAIT = {"timeout": TIMEOUT_SECONDS * 1000}
INVITATION_PATH = re.compile(r"/console/welcome/\S+")
CREDENTIALS = yaml.safe_load((SAMPLE / "credentials.yml").read_text())
CLOSING = CREDENTIALS["wakeful_rasa.channels.desk.DeskChannel"]["closing_text"]
CHECK_IN = "I am still here. Take your time."
SAFETY_PLAN = "Gives the pills to her sister."


@pytest.fixture
def servers(tmp_path):
    ports, log_path = [str(find_free_port()), str(find_free_port())], tmp_path / "output"
    command = [sys.executable, SAMPLE / "start.py", "--folder", tmp_path / "chat"]
    command += ["--port", ports[0], "--rasa-port", ports[1]]
    service_url, rasa_url = urls = [f"http://127.0.0.1:{port}" for port in ports]

    def is_started():
        assert process.poll() is None, log_path.read_text()
        return "Web chat: " in log_path.read_text()

    with Crm() as crm, log_path.open("w") as log:
        variables = {"WAKEFUL_CRM_URL": crm.url, "WAKEFUL_CRM_SECRET": SECRET, **RASA_VARIABLES}
        options = {"env": build_environment(**variables), "stdout": log, "stderr": log}
        with subprocess.Popen(command, **options) as process:
            try:
                wait_until(is_started, 4 * TIMEOUT_SECONDS)
                yield SimpleNamespace(
                    service_url=service_url,
                    rasa_url=rasa_url,
                    crm=crm,
                    directory=tmp_path / "chat",
                    output=log_path.read_text(),
                )
            finally:
                process.terminate()
    assert process.returncode == 0, log_path.read_text()
    for url in urls:
        with pytest.raises(httpx.ConnectError):
            httpx.get(url)


@pytest.fixture
def open_page():
    with launch_chromium() as browser:

        def create_page(base_url):
            context = browser.new_context(base_url=base_url)
            context.set_default_timeout(WAIT["timeout"])
            return context.new_page()

        yield create_page


def sign_in(page, command_output):
    page.goto(INVITATION_PATH.search(command_output)[0])
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible(**WAIT)
    page.goto("/console/")
    return page


def open_widget(page):
    """The sample lists no other site, so the helpline's page is at the chat's own origin."""
    html = '<!doctype html><script src="/webhooks/wakeful_web/widget.js"></script>'
    page.route("**/helpline", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto("/helpline")
    page.get_by_role("button", name="Chat with us").click()
    return page.frames[1]


def send_text(field, text):
    field.fill(text)
    field.press("Enter")


def test_conversation_from_the_widget_through_the_console_to_the_crm_and_back(servers, open_page):
    added = subprocess.check_output(
        [*WAKEFUL, "users", "add", "ben"], cwd=servers.directory, env=build_environment(), text=True
    )
    first = sign_in(open_page(servers.service_url), servers.output)
    second = sign_in(open_page(servers.service_url), added)
    widget, transcript = open_widget(open_page(servers.rasa_url)), []

    def expect_in_widget(*texts):
        transcript.extend(texts)
        expect(widget.locator(".turn p")).to_have_text(transcript, **WAIT)

    # Alert and take.
    send_text(widget.get_by_role("textbox"), RISK)
    expect(widget.locator(".turn p").last).to_have_text(HOLDING, **WAIT)
    # On a slow machine, the bot's wait for the risk level times out and it answers first.
    transcript += widget.locator(".turn p").all_text_contents()
    assert transcript in ([RISK, HOLDING], [RISK, RECEIVED, HOLDING])
    alert = first.locator("#alerts article.alert")
    expect(alert).to_contain_text("Imminent", **WAIT)
    alert.get_by_role("link").click()
    first.locator("#heading").get_by_role("button", name="Take").click()
    expect(first.locator("#owner")).to_have_text("Yours", **WAIT)
    first.locator("#session-alert").get_by_role("button", name="Acknowledge").click()
    session_url = first.url

    # Reply. A lost response and a retry send it once.
    first.route("**/reply", lambda route: (route.fetch(), route.abort()), times=1)
    send_text(first.locator("#reply-text"), "I am here.")
    expect(first.locator("#reply-error")).to_contain_text("Try again", **WAIT)
    first.locator("#send-reply").click()
    expect(first.locator("#reply-text")).to_have_value("", **WAIT)
    expect_in_widget("I am here.")
    expect(first.locator(".transcript .counselor")).to_contain_text("· delivered", **WAIT)
    send_text(widget.get_by_role("textbox"), "thank you")
    expect_in_widget("thank you")
    expect(first.locator(".transcript .seeker").last).to_contain_text("thank you", **WAIT)
    assert Axe().run(first).response["violations"] == []

    # Risk record.
    first.locator("#open-assessment").click()
    first.locator("#assess-plan").select_option("disclosed")
    first.locator("#save-assessment").click()
    first.locator("#open-entry").click()
    first.locator("#entry-kind").select_option("safety_plan")
    first.locator("#entry-text").fill(SAFETY_PLAN)
    first.locator("#save-entry").click()
    expect(first.locator("#record-entries")).to_contain_text(SAFETY_PLAN, **WAIT)

    # Transfer, and a saved reply.
    first.locator("#open-transfer").click()
    first.locator("#recipient").select_option("ben")
    first.locator("#transfer-note").fill("Plan for tonight.")
    first.locator("#save-transfer").click()
    first.wait_for_url("**/console/")
    second.locator(f"main a[href$='{session_url.rpartition('/')[2]}']").first.click()
    expect(second.locator("#activity")).to_contain_text("Plan for tonight.", **WAIT)
    second.locator("#open-saved-replies").click()
    second.get_by_role("button", name="Check in").click()
    second.locator("#send-reply").click()
    expect_in_widget(CHECK_IN)
    expect(second.locator(".transcript .counselor").last).to_contain_text("· delivered", **WAIT)

    # Close, tags and the CRM.
    second.locator("#open-close").click()
    second.locator("#confirm-close").click()
    expect_in_widget(CLOSING)
    expect(second.locator("input[name=tags][value=suicide]")).to_be_checked(**WAIT)
    second.locator("#confirm").click()
    [confirmed] = wait_until(lambda: servers.crm.list_event_data("tags.confirmed"), TIMEOUT_SECONDS)
    assert ("suicide" in confirmed["confirmed_tags"], confirmed["counselor"]) == (True, "ben")
    assert {"risk.raised", "record.updated", "session.closed"} <= {*servers.crm.list_event_types()}
    assert SAFETY_PLAN not in str(servers.crm.accepted)

    # The seeker returns: the bot answers, and the new session shows the earlier risk and plan.
    send_text(widget.get_by_role("textbox"), "me again")
    expect_in_widget("me again", RECEIVED)
    first.goto("/console/queue")
    first.locator("main tr", has_text="Returning, was imminent").get_by_role("link").first.click()
    expect(first.locator("#earlier-plan")).to_contain_text(SAFETY_PLAN, **WAIT)
    assert first.url != session_url
