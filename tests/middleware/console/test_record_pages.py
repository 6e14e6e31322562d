"""The History page and the risk record, in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.helpline import CALM, RISK

PLAN = "打俾阿姨 May\nHand the pills to her"


def find_violations(page):
    results = Axe().run(page, options={"resultTypes": ["violations"]})
    return [violation["id"] for violation in results.response["violations"]]


def test_record_survives_failures_and_is_found_when_the_seeker_returns(open_site):
    site = open_site()
    session_id = site.post_turn(CALM, channel="sms")
    record_path = f"/v1/sessions/{session_id}/record"
    page = site.sign_in("counselor")
    page.goto(f"/console/sessions/{session_id}")

    # The first response is lost after the entry is stored, and a turn arrives before the retry.
    page.click("#open-entry")
    page.select_option("#entry-kind", "safety_plan")
    page.fill("#entry-text", PLAN)
    page.route("**/entries", lambda route: (route.fetch(), route.abort()), times=1)
    page.click("#save-entry")
    expect(page.locator("#entry-form .form-error")).to_be_visible()
    site.post_turn(RISK)
    expect(page.locator("#status-thoughts")).to_contain_text("Disclosed")
    expect(page.locator("#entry-text")).to_have_value(PLAN)
    page.click("#save-entry")
    expect(page.locator("#entry-text")).to_have_value("")
    entries = site.api.get(record_path).json()["entries"]
    assert [(entry["kind"], entry["text"]) for entry in entries] == [("safety_plan", PLAN)]

    # A colleague saves first. The conflict is shown, and the choice is kept for a second save.
    # A click is ignored for a moment after the new entry has moved the control.
    page.locator("#assessment-editor").evaluate("editor => { editor.open = true }")
    page.select_option("#assess-means", "denied")
    record = site.api.get(record_path).json()
    body = {**record["statuses"], "seen": record["version"]}
    site.api.post(f"{record_path}/assessment?by=Ben", json=body).raise_for_status()
    page.click("#save-assessment")
    expect(page.locator("#assessment-form .form-error")).to_contain_text("Ben")
    page.click("#save-assessment")
    expect(page.locator("#status-means")).to_contain_text("Denied")
    expect(page.locator("#assess-means")).to_have_value("denied")

    site.api.post("/v1/conversations/c1/close").raise_for_status()
    assert site.post_turn(CALM) != session_id
    page.goto("/console/history")
    page.fill("#q", "c1")
    page.press("#q", "Enter")
    page.wait_for_url("**/history?q=c1*")
    assert find_violations(page) == []
    page.locator("tbody a").first.click()
    expect(page.locator("#earlier-plan")).to_contain_text(PLAN)
    # A click is ignored for a moment after the new entry has moved the control.
    page.locator("#assessment-editor").evaluate("editor => { editor.open = true }")
    page.click("#open-entry")
    assert find_violations(page) == []
