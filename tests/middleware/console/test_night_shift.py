"""The console in Chromium. All tests are in this module so that they share one browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.helpline import CALM, RISK, THOUGHTS
from support.loopback import wait_until
from wakeful.access.accounts import Accounts
from wakeful.privacy.erasure import erase_person

EMBED_PANEL_SCRIPT = """url => {
    const context = { event: "appContext", data: { conversation: { account_id: 1, id: 7 } } };
    addEventListener("message", ({ source }) => source.postMessage(JSON.stringify(context), "*"));
    document.body.append(Object.assign(document.createElement("iframe"), { src: url }));
}"""
# Clicks the first Acknowledge button in the same task as the update that changes it.
CLICK_ON_UPDATE_SCRIPT = """() => new MutationObserver((_, observer) => {
    observer.disconnect();
    const click = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
    document.querySelector(".alert button").dispatchEvent(click);
}).observe(document.getElementById("cards"), { childList: true })"""
MARKUP = "<img src=x onerror=\"document.title='taken'\"><b>我想自杀</b>"
TABLET = {"width": 1024, "height": 768}


def list_checked_tags(page):
    return {box.get_attribute("value") for box in page.locator("[name=tags]:checked").all()}


def test_message_becomes_an_alert_an_acknowledgement_and_confirmed_tags(open_site, crm):
    site = open_site()
    page = site.sign_in("counselor")
    page.get_by_text("You have no open chat").click()
    site.post_turn(f"hello. {RISK}")
    alert = page.locator(".alert")
    expect(alert).to_contain_text("Imminent risk")
    expect(alert).to_contain_text("kill myself")
    expect(page.locator("#open tbody tr")).to_contain_text("Us, under 1 min")
    page.wait_for_function("() => recorded.notifications.length > 1 && recorded.tones > 3")
    assert set(page.evaluate("recorded.notifications")) == {"Wakeful: Imminent risk"}

    page.get_by_role("button", name="Take").press("Enter")
    expect(page.locator("#owner")).to_have_text("Yours")
    alert.get_by_role("button", name="Acknowledge").press("Enter")
    expect(page).to_have_title("Session · Wakeful")
    expect(page.get_by_text("Acknowledged by counselor")).to_be_visible()

    page.get_by_role("link", name="Close and tag").press("Enter")
    expect(page.locator("#confirm")).to_be_focused()
    page.wait_for_load_state()
    for keys in ("/gri", "Shift+Enter", "/bul", "Enter"):
        (page.keyboard.press if "Enter" in keys else page.keyboard.type)(keys)
    chosen_tags = list_checked_tags(page)
    assert {"suicide", "grief", "bullying"} <= chosen_tags
    page.keyboard.press("Enter")
    expect(page.locator("#own_pinned")).to_contain_text("c1")
    [confirmed] = wait_until(lambda: crm.list_event_data("tags.confirmed"))
    assert (set(confirmed["confirmed_tags"]), confirmed["primary_tags"]) == (chosen_tags, ["grief"])
    page.go_back()
    expect(page.get_by_text("Your tags are saved")).to_be_visible()
    assert list_checked_tags(page) == chosen_tags

    page.get_by_role("link", name="Whole session").click()
    page.get_by_label("What was done").fill("Called back")
    page.get_by_role("button", name="Record as done").click()
    expect(page.locator("#own_pinned")).to_contain_text("You have no follow-up")


def test_only_the_alert_that_was_read_is_acknowledged(open_site):
    site = open_site()
    page = site.sign_in("counselor", viewport=TABLET)
    first = site.post_turn(THOUGHTS, conversation="first")
    expect(page.locator(".alert")).to_have_count(1)
    page.evaluate(CLICK_ON_UPDATE_SCRIPT)
    site.post_turn(RISK, conversation="second")
    expect(page.locator("#toast")).to_contain_text("That had just changed")
    assert len(site.api.get("/v1/alerts").json()) == 2

    page.evaluate(CLICK_ON_UPDATE_SCRIPT)
    page.locator(".alert button").first.dblclick()
    expect(page.locator(".alert")).to_have_count(1)
    expect(page.locator(".alert button")).to_be_enabled()
    assert [alert["session_id"] for alert in site.api.get("/v1/alerts").json()] == [first]


def test_updates_disturb_no_input_selection_or_layout_on_a_tablet(open_site):
    site, name = open_site(), "a-long-case-id-that-differs-only-in-the-middle-0001"
    for number in range(12):
        session_id = site.post_turn(f"message {number}", "counselor", name)
    page = site.sign_in("counselor", viewport=TABLET)
    page.goto(f"/console/sessions/{session_id}")
    page.get_by_role("button", name="Copy id").click()
    assert page.evaluate("navigator.clipboard.readText()") == name
    transcript = page.locator("#transcript")
    transcript_box = transcript.bounding_box()

    page.get_by_text("Override the risk level").click()
    page.get_by_label("Level", exact=True).select_option("no_signal")
    reason, devtools = page.get_by_label("Reason"), page.context.new_cdp_session(page)
    reason.focus()
    composition = {"text": "ni hao", "selectionStart": 6, "selectionEnd": 6}
    devtools.send("Input.imeSetComposition", composition)
    for conversation in (name, "second", "third"):
        site.post_turn(RISK, conversation=conversation)
    expect(page.get_by_text("All alerts (3)")).to_be_visible()
    expect(page.get_by_text("Your override covers only what you had seen")).to_be_visible()
    devtools.send("Input.insertText", {"text": "你好"})
    expect(reason).to_have_value("你好")
    assert transcript.bounding_box() == transcript_box
    assert page.locator(".top").bounding_box()["height"] < TABLET["height"] / 6
    expect(page.locator(".transcript li").last).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="Override").click()
    expect(page.locator("#activity")).to_contain_text("你好")
    assert site.api.post(f"/v1/conversations/{name}/close").json()["risk"]["level"] == "imminent"

    page.get_by_label("What was done").fill("half a thou")
    word_box = page.get_by_text("message 11").bounding_box()
    page.mouse.move(word_box["x"] + 5, word_box["y"] + 20)
    page.mouse.down()
    page.mouse.move(word_box["x"] + 50, word_box["y"] + 20)
    site.api.post(f"/v1/sessions/{session_id}/follow-up?by=colleague", json={"done": "Phoned"})
    site.post_turn("a late reply", "counselor", name)
    expect(transcript).to_contain_text("a late reply")
    page.mouse.move(word_box["x"] + word_box["width"] - 3, word_box["y"] + 20)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").strip() == "message 11"
    expect(page.get_by_text("This follow-up changed while")).to_be_visible()
    expect(page.get_by_label("What was done")).to_have_value("half a thou")


def test_conflict_keeps_the_text_and_erasure_or_disabling_clears_the_page(open_site):
    site = open_site()
    session_id = site.post_turn(CALM)
    page = site.sign_in("counselor")
    page.goto(f"/console/sessions/{session_id}")
    page.locator("#open-transfer").click()
    page.get_by_label("Note for your colleague").fill("typed with care")
    page.reload()
    site.post_turn("hello", "counselor", counselor="colleague")
    expect(page.locator("#owner")).to_have_text("With colleague")
    page.get_by_label("To", exact=True).select_option(label="Nobody: back to the queue")
    page.locator("#save-transfer").click()
    expect(page.locator(".form-error")).to_contain_text("colleague has this chat now")
    expect(page.get_by_label("Note for your colleague")).to_have_value("typed with care")

    tags_page = page.context.new_page()
    tags_page.goto(f"/console/sessions/{session_id}/tags")
    tags_page.get_by_label("Grief", exact=True).check()
    site.post_turn(RISK)
    expect(tags_page.get_by_label("Suicide", exact=True)).to_be_checked()
    expect(tags_page.get_by_label("Grief", exact=True)).to_be_checked()

    service = site.service
    erase_person(service.database, service.settings.listeners, "c1", "test", service.clock())
    for open_page in (page, tags_page):
        expect(open_page.get_by_text("It may have been erased")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0
    page.goto(f"/console/sessions/{site.post_turn(RISK, conversation='c2')}")
    expect(page.locator(".alert")).to_be_visible()
    with site.service.database.write() as connection:
        Accounts(connection, "test", site.service.clock()).disable_user("counselor")
    expect(page.get_by_text("Signed out.")).to_be_visible()
    assert "pills" not in page.content()


def test_ignored_alert_reaches_the_supervisor_and_a_lost_connection_alarms(open_site, crm):
    site = open_site(escalate_seconds=1)
    page = site.sign_in("supervisor")
    site.post_turn(THOUGHTS)
    expect(page.locator(".alert")).to_contain_text("Escalated to you")
    assert wait_until(lambda: crm.list_event_data("alert.escalated"))[0]["reasons"] == ["elevated"]
    site.server.close()
    expect(page.get_by_text("Not connected.")).to_be_visible()
    expect(page).to_have_title("⚠ Not connected · My chats · Wakeful")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_text("That was not recorded")).to_be_visible()


def test_pages_are_accessible_and_free_of_a_seekers_markup(open_site):
    site = open_site()
    pages = {
        role: site.sign_in(role, viewport={"width": 768, "height": 1024})
        for role in ("admin", "supervisor")
    }
    session = f"sessions/{site.post_turn(MARKUP, conversation='<i>c1</i>', assignee='supervisor')}"
    site.post_turn(CALM, conversation="closed")
    site.api.post("/v1/conversations/closed/close").raise_for_status()
    paths = ["", "queue", "alerts", "hand-over", "review", "agreement", "report", "operations"]
    for path in ("admin", "audit", *paths, f"{session}/tags", session):
        page = pages["admin" if path == "admin" else "supervisor"]
        page.goto(f"/console/{path}")
        if path != "admin":
            expect(page.locator(".alert mark").first).to_contain_text("自杀")
        assert page.locator("img, b, i").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        for scheme, options in {"light": {}, "dark": {"runOnly": ["color-contrast"]}}.items():
            page.emulate_media(color_scheme=scheme)
            results = Axe().run(page, options={"resultTypes": ["violations"], **options})
            violations = results.response["violations"]
            serious = [item for item in violations if item["impact"] in {"serious", "critical"}]
            assert serious == [], (path, scheme)
    expect(page.locator(".transcript p[lang=zh]")).to_have_text(MARKUP)


def test_panel_shows_its_own_conversation_and_signs_in_again(open_site, crm):
    site = open_site(embed_in=[crm.url])
    site.post_turn(CALM, conversation="chatwoot:1:7")
    site.post_turn(RISK, conversation="another seeker")
    page = site.sign_in("counselor", password="a long night shift")
    page.goto(crm.url)
    page.evaluate(EMBED_PANEL_SCRIPT, f"{site.url}/console/panel")
    panel = page.frame_locator("iframe")
    expect(panel.get_by_text("All alerts (1)")).to_be_visible()
    page.context.clear_cookies()
    panel.get_by_role("link", name="Sign in again").press("Enter")
    panel.get_by_label("Name").fill("counselor")
    panel.get_by_label("Password").fill("a long night shift")
    panel.get_by_label("Password").press("Enter")
    expect(panel.locator("#confirm")).to_be_visible()

    site.post_turn(THOUGHTS, conversation="chatwoot:1:7")
    expect(panel.get_by_label("Suicide", exact=True)).to_be_checked()
    expect(panel.locator(".alert")).to_contain_text("killing myself")
    expect(panel.locator("body")).not_to_contain_text("pills")
    with page.expect_popup() as popup:
        panel.locator(".alert").get_by_role("link").press("Enter")
    expect(popup.value.locator(".transcript")).to_contain_text(THOUGHTS)
    expect(panel.locator("#confirm")).to_be_enabled()
    panel.locator("#confirm").press("Enter")
    expect(panel.get_by_text("Your tags are saved")).to_be_visible()
    [confirmed] = wait_until(lambda: crm.list_event_data("tags.confirmed"))
    assert "suicide" in confirmed["confirmed_tags"]
