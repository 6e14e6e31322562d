"""The running service and a real browser."""

import itertools
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from support.browser import launch_chromium
from support.loopback import SECRET, TOKEN
from support.staff import create_invitation_path
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.service import Service
from wakeful.settings.root import Settings

# Records oscillator starts and notifications, and calls the real implementations.
INSTRUMENTATION_SCRIPT = """
    window.recorded = { tones: 0, notifications: [] };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { recorded.tones++; start.call(this, at); };
    window.Notification = new Proxy(Notification, {
        construct(real, args) { recorded.notifications.push(args[0]); return new real(...args); },
    });
"""

expect.set_options(timeout=60_000)


class Site:
    def __init__(self, browser, service, cleanup):
        self.browser, self.service, self._cleanup = browser, service, cleanup
        self.server = cleanup.enter_context(ExitStack())
        self.url = self.server.enter_context(serve_in_background(create_app(service, TOKEN)))
        headers = {"Authorization": f"Bearer {TOKEN}"}
        client = httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=60)
        self.api, self._ids, self.errors = cleanup.enter_context(client), itertools.count(), []

    def post_turn(self, text, role="seeker", conversation="c1", **fields):
        turn = {"conversation_id": conversation, "id": next(self._ids), "role": role, "text": text}
        return (
            self.api.post("/v1/turns", json=turn | fields).raise_for_status().json()["session_id"]
        )

    def sign_in(self, role, name=None, password=None, **options):
        context = self.browser.new_context(
            base_url=self.url,
            permissions=["notifications", "clipboard-read", "clipboard-write"],
            **options,
        )
        self._cleanup.callback(context.close)
        context.set_default_timeout(60_000)
        context.add_init_script(INSTRUMENTATION_SCRIPT)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(create_invitation_path(self.service, name or role, role))
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        if password:
            page.get_by_label("New password").fill(password)
            page.get_by_label("New password").press("Enter")
            page.wait_for_url("/console/")
        else:
            page.goto("/console/")
        return page


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as instance:
        yield instance


@pytest.fixture
def open_site(browser, analyzer, crm, tmp_path):
    sites = []

    def create_site(**console):
        settings = Settings(
            database_url=f"sqlite:///{tmp_path}/w.db",
            crm={"url": crm.url, "secret": SECRET},
            console=console,
        )
        sites.append(Site(browser, Service(settings, analyzer), cleanup))
        return sites[-1]

    with ExitStack() as cleanup:
        yield create_site
    assert [error for site in sites for error in site.errors] == []
