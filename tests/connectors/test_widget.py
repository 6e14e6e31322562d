"""The widget, on another site's page, in real Chromium."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import launch_chromium
from support.loopback import wait_until
from support.providers import TIMEOUT_SECONDS, WebSeeker
from support.rasa_stack import FETCHING, GREETING, RECEIVED

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=\"document.title='run'\"> <b>bold</b>"
WAIT = {"timeout": TIMEOUT_SECONDS * 1000}


@pytest.fixture(scope="module")
def browser():
    with launch_chromium(back_forward_cache=True) as browser:
        yield browser


@pytest.fixture(scope="module")
def site_port(stack, tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    (directory / "index.html").write_text(
        '<!doctype html><meta name="viewport" content="width=device-width"><h1>A helpline</h1>'
        f'<script src="{stack.url}/webhooks/wakeful_web/widget.js" defer></script>'
    )
    # On the chat's own site, where its frame shares the page's process and DOM snapshot.
    same_site = (directory / "index.html").read_text().replace("127.0.0.1", "localhost")
    for name in ("first", "second"):
        (directory / f"{name}.html").write_text(
            f'{same_site}<a href="second.html">Next</a>'
            "<script>onpageshow = (e) => e.persisted && document.body.append('cached')</script>"
        )
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def open_page(browser, site_port):
    def open_page(url=f"http://localhost:{site_port}/", **device):
        page = browser.new_context(**device).new_page()
        page.set_default_timeout(WAIT["timeout"])
        page.goto(url)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


def expect_messages(chat, *texts):
    expect(chat.locator(".turn p")).to_have_text(list(texts), **WAIT)


def get_seeker(page, stack):
    tokens = [request.headers.get("authorization") for request in page.requests()]
    return WebSeeker(stack, [*filter(None, tokens)][-1].removeprefix("Bearer "))


def type_message(chat, text):
    chat.get_by_role("textbox").fill(text)
    chat.get_by_role("textbox").press("Enter")


def end_chat(chat):
    chat.get_by_role("button", name="End chat").click()
    chat.get_by_role("button", name="End and erase?").click()
    expect_messages(chat)


def test_whole_chat_by_keyboard(open_page, stack):
    page = open_page()
    chat, keys = page.frames[1], page.keyboard
    keys.press("Tab")
    keys.press("Enter")
    expect(chat.get_by_role("textbox")).to_be_focused(**WAIT)
    keys.type("hello")
    keys.press("Enter")
    expect_messages(chat, "hello", GREETING)
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect_messages(chat, "hello", GREETING, "Talk to a person", FETCHING)

    keys.press("Escape")
    expect(page.get_by_role("button", name="Chat with us")).to_be_focused(**WAIT)
    seeker = get_seeker(page, stack)
    seeker.send_reply(MARKUP)
    expect(page.get_by_role("button", name="Chat with us (1)")).to_be_visible(**WAIT)
    keys.press("Enter")
    expect(chat.locator(".turn.counselor")).to_have_text(f"Counselor{MARKUP}", **WAIT)
    assert chat.locator("#log img, #log b").count() == 0
    assert seeker.wait_for_events("message.delivered")


def test_phone_loses_nothing_through_an_outage_and_a_reload(open_page, stack):
    page = open_page(**PHONE)
    page.get_by_role("button").tap()
    expect(page.locator("iframe")).to_be_visible(**WAIT)
    assert page.locator("iframe").bounding_box() == {"x": 0, "y": 0, **PHONE["viewport"]}
    chat = page.frames[1]

    def send_text(text):
        chat.get_by_role("textbox").fill(text)
        chat.get_by_role("button", name="Send").tap()

    long_word = "w" * 200
    send_text(long_word)
    expect_messages(chat, long_word, RECEIVED)
    assert chat.evaluate("log.scrollWidth <= innerWidth && document.body.scrollWidth <= innerWidth")
    page.set_viewport_size({"width": 320, "height": 260})
    expect(chat.locator(".turn p").last).to_be_in_viewport(ratio=1, **WAIT)
    page.set_viewport_size(PHONE["viewport"])
    seeker = get_seeker(page, stack)
    seeker.post_desk_action("take")

    def drop_response(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page.context.route("**/messages*", drop_response)
    send_text("two")
    send_text("three")
    expect(chat.get_by_role("status")).to_contain_text("No connection", **WAIT)
    page.reload()
    seeker.send_reply("I am here.")
    page.context.unroute_all(behavior="ignoreErrors")
    page.get_by_role("button").tap()
    chat = page.frames[1]
    expect_messages(chat, long_word, RECEIVED, "two", "three", "I am here.")
    expect(chat.get_by_text("Sending…")).to_have_count(0, **WAIT)
    stack.wait_until_drained()
    assert seeker.list_turns("seeker") == [long_word, "two", "three"]


def test_page_is_accessible_and_ending_the_chat_erases_it(open_page, stack):
    page = open_page(f"{stack.url}/webhooks/wakeful_web/chat")
    field = page.get_by_role("textbox")
    field.fill("你")
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(field).to_have_value("你")
    type_message(page, "hello")
    expect_messages(page, "hello", GREETING)
    field.fill("a draft")
    page.reload()
    expect_messages(page, "hello", GREETING)
    expect(field).to_have_value("a draft")
    field.press_sequentially(" and more")
    with page.expect_popup() as popup:
        page.evaluate("open(location.href)")
    expect_messages(popup.value, "hello", GREETING)
    page.bring_to_front()
    assert Axe().run(page).response["violations"] == []
    seeker = get_seeker(page, stack)
    end_chat(page)
    expect_messages(popup.value)
    for key in ("Control+z", "Control+z", "Control+Shift+z"):
        field.press(key)
        expect(field).to_have_value("")
    assert "hello" not in page.evaluate("JSON.stringify(sessionStorage)")
    assert seeker.wait_for_events("replies.blocked")
    field.fill("back again")
    field.press("Enter")
    expect_messages(page, "back again", RECEIVED)
    assert get_seeker(page, stack).id != seeker.id


def test_back_shows_the_same_chat_with_every_reply_and_nothing_once_ended(
    open_page, site_port, stack
):
    page = open_page(f"http://localhost:{site_port}/first.html")
    expect(page.frames[1].locator("textarea")).to_be_attached(**WAIT)
    page.get_by_role("link").click()
    page.wait_for_url("**/second.html")
    page.get_by_role("button").click()
    type_message(page.frames[1], "my secret")
    expect_messages(page.frames[1], "my secret", RECEIVED)
    seeker = get_seeker(page, stack)
    seeker.send_reply("a reply on the second page")
    seeker.wait_for_events("message.delivered")

    # Playwright loses track of a page restored from the cache, so use the DevTools protocol.
    devtools = page.context.new_cdp_session(page)

    def read_page():
        snapshot = devtools.send("DOMSnapshot.captureSnapshot", {"computedStyles": []})
        return set(snapshot["strings"])

    devtools.send("Runtime.evaluate", {"expression": "history.back()"})
    wait_until(lambda: {"cached", "my secret", "a reply on the second page"} <= read_page())
    seeker.send_reply("a reply on the first page")
    wait_until(lambda: "a reply on the first page" in read_page())
    seeker.call("DELETE", "session").raise_for_status()
    wait_until(lambda: "my secret" not in read_page())
    devtools.send(
        "Runtime.evaluate", {"expression": "document.body.append('old');history.forward()"}
    )
    wait_until(lambda: "cached" in (strings := read_page()) and "old" not in strings)
    assert not any("secret" in text or "a reply on" in text for text in read_page())


def test_chat_ended_offline_is_reported_with_its_unsent_message(open_page, stack):
    page = open_page(f"{stack.url}/webhooks/wakeful_web/chat")
    type_message(page, "one")
    expect_messages(page, "one", RECEIVED)
    seeker = get_seeker(page, stack)
    page.context.set_offline(True)
    type_message(page, "two")
    end_chat(page)
    assert "two" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.context.set_offline(False)
    seeker.wait_for_events("replies.blocked")
    assert seeker.get_result()["seeker_status"] == "left"
    assert seeker.list_turns("seeker") == ["one", "two"]


@pytest.mark.parametrize("control", ["button", "key"])
def test_quick_exit_ends_the_chat_and_replaces_the_page(open_page, stack, site_port, control):
    page = open_page()
    page.get_by_role("button").click()
    type_message(page.frames[1], "my secret")
    expect_messages(page.frames[1], "my secret", RECEIVED)
    seeker, history_length = get_seeker(page, stack), page.evaluate("history.length")
    if control == "button":
        page.frames[1].get_by_role("button", name="Quick exit").click()
    else:
        page.keyboard.press("Escape")
        page.keyboard.press("Escape")
    page.wait_for_url(f"{stack.url}/version")
    assert page.evaluate("history.length") == history_length
    assert seeker.wait_for_events("replies.blocked")
    page.goto(f"http://localhost:{site_port}/")
    page.get_by_role("button").click()
    expect(page.frames[1].get_by_role("textbox")).to_be_focused(**WAIT)
    expect_messages(page.frames[1])


def test_reopened_tab_shows_nothing_and_ends_the_chat(open_page, site_port, stack):
    url = f"http://localhost:{site_port}/first.html"
    page = open_page(url)
    page.get_by_role("button").click()
    type_message(page.frames[1], "my secret")
    expect_messages(page.frames[1], "my secret", RECEIVED)
    seeker = get_seeker(page, stack)
    # Playwright cannot reopen a tab, so copy its session storage as the browser would.
    page.evaluate(
        "addEventListener('pagehide', () => localStorage.saved = JSON.stringify(sessionStorage))"
    )
    frame_storage = page.frames[1].evaluate("({...sessionStorage})")
    with page.expect_event("close"):
        page.close(run_before_unload=True)
    reopened = page.context.new_page()
    reopened.add_init_script(
        "Object.assign(sessionStorage, "
        f"parent === window ? JSON.parse(localStorage.saved) : {json.dumps(frame_storage)})"
    )
    reopened.goto(url)
    reopened.get_by_role("button").click()
    expect(reopened.frames[1].get_by_role("status")).to_contain_text("has ended", **WAIT)
    expect_messages(reopened.frames[1])
    assert seeker.wait_for_events("replies.blocked")


def test_frame_that_fails_to_load_leaves_the_page_usable(open_page, site_port):
    """127.0.0.1 is not in `sites`, so the browser blocks the frame."""
    page = open_page(f"http://127.0.0.1:{site_port}/")
    page.get_by_role("button").click()
    expect(page.get_by_role("button")).to_contain_text("not available", **WAIT)
    expect(page.locator("iframe")).to_be_hidden()
