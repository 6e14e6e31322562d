import re
from datetime import datetime

import pytest

from support.browser import launch_chromium
from support.helpline import START, THOUGHTS
from wakeful_models.core.errors import WakefulError

MARKUP = '<img src=x onerror="alert(1)">'
GRIEF = ["my grandmother died and the funeral was yesterday", "外婆去世了，葬禮之後我很難過"]
SECRET = "my brother Zebedee died of leukaemia and I miss him"
PRAISE, LINK = "You were brave to reach out.", "Please look at our website for information."


def build_chat(number):
    """One in three leaves early and rates the service lower. One in six is at risk."""
    early, at_risk, grieving = number % 3 == 0, number % 6 == 0, number % 6 > 2
    texts = [
        THOUGHTS if at_risk else GRIEF[number % 2] if grieving else "my exams start next week",
        "Can you tell me more about that?",
        "it has been going on for a while",
        LINK if early else PRAISE,
        "it is hard to explain" if early else "thank you, goodbye",
    ]
    start = START + number // 6 * 86_400
    turns = [
        {"role": ("seeker", "counselor")[n % 2], "text": text, "at": start + 45 * n}
        for n, text in enumerate(texts)
    ]
    labels = {
        "channel": "carrier pigeon" if number < 2 else MARKUP if number < 22 else "web",
        "tags": ["Grief"] if grieving else [],
        "risk": "elevated" if at_risk else "no_signal",
        "helpfulness": (2 if early else 4) + number % 2,
        "improved": not early,
    }
    return {"id": f"+1555010{number:04}", "turns": turns, "labels": labels}


def build_chats(count=60):
    return [build_chat(number) for number in range(count)]


@pytest.fixture(scope="module")
def page(run_report):
    frequent = [build_chat(number) for number in range(60, 72)]
    for chat in frequent:
        chat["labels"]["person"] = "the same"
        if chat["labels"]["tags"]:
            chat["turns"][0]["text"] = SECRET
    return run_report(build_chats() + frequent, keyword_turns=6)


def test_counts_match_the_file(page):
    assert "15 January 2027 to 26 January 2027" in page.text
    assert page.get_table("Risk levels")["Elevated"] == ["12", "17%"]
    assert page.get_table("Endings")["Left early"] == ["24", "33%"]
    assert page.get_table("Issue tags")["Grief"] == ["36", "50%"]
    assert page.get_table("Time to first reply")["All"] == ["72", "45 s", "45 s", "0%"]
    assert page.get_table("Alerts a shift")["Day, 08 to 16"][:2] == ["12", "1.0"]
    assert page.get_table("Agreement with risk labels")["At risk"][:2] == ["12", "0"]


def test_leaving_early_is_compared_with_the_ratings(page):
    completed, early, verdict = page.get_table("Leaving early and the survey")[
        "How much the service helped"
    ]
    assert (completed[:4], early[:4]) == ("4.50", "2.50")
    assert verdict.startswith("Lower: a large difference t-test")


def test_kinds_of_message_go_with_outcomes(page):
    assert (
        "“Praise and reassurance” went with better outcomes; "
        "“Pointing to other help” went with worse outcomes. That shows no cause."
    ) in page.text


def test_keywords_are_words_that_several_people_used(page):
    keywords = page.get_table("Keywords by tag")["Grief"][1]
    assert re.search("(died|funeral) \\(10\\)", keywords)
    assert re.search("(去世|葬禮) \\(20\\)", keywords)
    assert re.search("<text[^>]*>(去世|葬禮)</text>", page.html)
    assert "The thicker a line" in page.text
    assert not re.search("zebedee|leukaemia|brother", page.html, re.IGNORECASE)


def test_no_message_id_or_rare_group_shows(page):
    for secret in (THOUGHTS, *GRIEF, PRAISE, LINK, "1555010", "pigeon", "the same<"):
        assert secret not in page.html
    assert page.get_table("By channel")["Other or unknown"][0] == "under 5"


def test_page_is_self_contained_and_escapes_text(page, tmp_path):
    (file := tmp_path / "report.html").write_text(page.html, "utf-8")
    with launch_chromium() as browser:
        tab, requests, console_messages = (
            browser.new_page(viewport={"width": 900, "height": 900}),
            [],
            [],
        )
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: console_messages.append(message.text))
        tab.goto(file.as_uri())
        assert (requests, console_messages) == ([file.as_uri()], [])
        assert tab.get_by_role("rowheader", name=MARKUP).first.is_visible()
        assert tab.locator("img, script, link").count() == 0
        assert tab.get_by_role("img").count() >= 8
        assert tab.evaluate("document.documentElement.scrollWidth") <= 900
        assert tab.pdf().startswith(b"%PDF")


def test_sections_without_data_say_what_they_need(run_report):
    undated = [
        {"id": chat["id"], "turns": [{**turn, "at": None} for turn in chat["turns"]]}
        for chat in build_chats(30)
    ]
    text = run_report(undated).text
    for requirement in (
        "time of each message",
        "wakeful report store",
        "seekers' answers",
        "improved",
    ):
        assert re.search(f"This needs [^.]*{requirement}", text)


def test_too_few_conversations_suppress_every_section(run_report):
    page = run_report(build_chats(4))
    assert page.text.count("This needs at least 10 conversations") == 10
    assert not page.tags & {"table", "svg"}


def test_the_smallest_group_can_be_raised(run_report):
    assert (
        run_report(build_chats(), min_group_size=11).get_table("Risk levels")["Elevated"][0]
        == "under 11"
    )


def test_both_days_of_a_range_count(run_report):
    first, last = map(datetime.fromisoformat, ("2027-01-16", "2027-01-18"))
    assert "There were 18 conversations" in run_report(build_chats(), first=first, last=last).text
    with pytest.raises(WakefulError, match="2027-01-18 is after 2027-01-16"):
        run_report(build_chats(), first=last, last=first)


def test_invalid_line_or_label_is_reported_and_skipped(run_report, parse_report, tmp_path):
    chats = build_chats(30)
    chats[1]["labels"]["helpfulness"] = "call me on 5550199"
    with pytest.raises(WakefulError, match=r"(?s)line 31.*line 2: labels.helpfulness") as raised:
        run_report([*chats, "{broken"], tmp_path / "report.html")
    text = parse_report((tmp_path / "report.html").read_text()).text
    assert "There were 30 conversations" in text
    assert "Conversations left out, as they could not be read" in text
    assert "5550199" not in text + str(raised.value)


def test_a_failure_leaves_the_earlier_report(run_report, tmp_path):
    (out := tmp_path / "report.html").write_text("last month's")
    with pytest.raises(WakefulError, match="empty"):
        run_report([], out)
    with pytest.raises(WakefulError, match=r"End the name in \.html"):
        run_report(build_chats(), tmp_path / "report.pdf")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(out, "last month's")]
