"""Working the report by mouse, touch and keyboard, on a phone, and on paper."""

import pytest
import report_cases as cases
from report_cases import FORMULA, MARKUP
from report_page import Page
from selenium.webdriver import Keys

A4_TEXT_WIDTH = 273 / 25.4 * 96
SMALL_TEXT = """it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim())
  && parseFloat(getComputedStyle(it).fontSize) * 72 / 96 < 7.99 && it.outerHTML.slice(0, 80)"""


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    yield browser
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def thirty_jobs(headroom):
    """On one core j1 waits no time, j2 waits 1000 s, and so on."""
    trace = "job,submit,user,duration\n" + "".join(f"j{n},0,u{n % 3},1000\n" for n in range(1, 31))
    headroom.run("hosts: [{name: h, resources: {cpu: 1}}]\nbatch: {}\n", trace)
    return ["run.h5"]


def test_search_links_and_back(browser, headroom):
    page = Page(browser, headroom, *cases.batch(headroom))
    for text, title in (("urg", "Job urgent"), ("bob", "User bob"), ("lo", "Queue root.lo"), ("larg", "Host large")):
        page.go(view="overview")
        page.one("[name=find]").send_keys(text)
        page.settle()
        page.one("[name=find]").send_keys(Keys.ENTER)
        page.wait(lambda: page.text("h2") != "Search")
        assert page.text("h2") == title
    page.go(view="jobs")
    page.click("#jobs a", "ann")
    assert (page.text("h2"), page.names("jobs")) == ("User ann", ["first"])
    browser.back()
    page.settle()
    assert len(page.names("jobs")) == 4


def test_a_table_sorts_filters_and_is_in_the_address(browser, headroom):
    page = Page(browser, headroom, *thirty_jobs(headroom), view="jobs", at=500)
    assert page.names("jobs")[:2] == ["j30", "j29"]
    page.click("#jobs th button", "Job")
    page.one("#jobs input").send_keys("u1")
    page.wait(lambda: page.choices().get("jobs.filter") == "u1")
    page.load(browser.current_url)
    assert page.names("jobs") == [f"j{n}" for n in range(1, 31, 3)]
    assert page.one("[name=at]").get_property("value") == "00:08:20"
    assert [job["Wait (s)"] for job in page.saved("jobs")] == [str(1000 * n) for n in range(0, 30, 3)]


def test_each_word_of_a_filter_may_match_another_column(browser, headroom):
    page = Page(browser, headroom, *thirty_jobs(headroom), view="jobs")
    page.one("#jobs input").send_keys("U1 j2")
    page.wait(lambda: page.names("jobs") == ["j28", "j25", "j22"])
    assert "20h" in page.texts("#jobs tfoot td")  # They wait 27,000, 24,000 and 21,000 s.


def test_names_stay_text_in_a_saved_table(browser, headroom):
    page = Page(browser, headroom, *cases.batch(headroom), view="jobs")
    assert FORMULA in page.texts("#jobs a")
    assert {job["Job"]: job["User"] for job in page.saved("jobs")}[MARKUP] == f"'{FORMULA}"


def test_the_keyboard_sorts_and_moves_the_cursor(browser, headroom):
    page = Page(browser, headroom, *thirty_jobs(headroom), view="jobs", at=0)
    page.script("document.querySelector('#jobs th button').focus()")
    for first in ("j1", "j30"):
        browser.switch_to.active_element.send_keys(Keys.ENTER)
        page.settle()
        assert (page.names("jobs")[0], browser.switch_to.active_element.text) == (first, "Job")
    page.one("[name=cursor]").send_keys(Keys.RIGHT)
    page.wait(lambda: 0 < float(page.choices()["at"]) < 300)
    browser.switch_to.active_element.send_keys(Keys.END)
    page.wait(lambda: page.choices()["at"] == "30000")


@pytest.mark.parametrize("case", ["two_runs", "plan", "batch", "sweep"])
def test_every_view_fits_a_phone(phone, headroom, case):
    page = Page(phone, headroom, *getattr(cases, case)(headroom))
    for view in page.views():
        assert page.script("return document.documentElement.scrollWidth") <= 390, view
        widths = page.each(".bar, canvas", "it.checkVisibility() ? it.getBoundingClientRect().width : 390")
        assert min(widths, default=390) >= 24, view


def touch(page, *places):
    """Draws a finger over the first chart. A place is from 0 to 1 over the range."""
    page.script("document.querySelector('.time-area').scrollIntoView({block: 'center'})")
    box = page.each(".time-area .over", "it.getBoundingClientRect().toJSON()")[0]
    points = [[{"x": box["x"] + place * box["width"], "y": box["y"] + box["height"] / 2}] for place in places]
    for kind, at in [("touchStart", points[0]), *(("touchMove", at) for at in points[1:]), ("touchEnd", [])]:
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})
        page.settle()


def test_a_tap_moves_the_cursor_and_a_drag_chooses_the_range(phone, headroom):
    page = Page(phone, headroom, *thirty_jobs(headroom))
    touch(page, 0.5)
    assert float(page.wait(lambda: page.choices().get("at"))) == pytest.approx(15_000, abs=200)
    touch(page, 0.2, 0.4, 0.6, 0.8)
    assert [float(page.choices()[end]) for end in ("from", "to")] == pytest.approx([6000, 24_000], abs=200)
    page.click("button", "Change the range")
    page.click("button", "Whole run")
    assert (page.choices()["from"], page.choices()["to"]) == ("0", "30000")


def printed(browser, headroom, files):
    page = Page(browser, headroom, *files)
    page.script("dispatchEvent(new Event('beforeprint'))")
    page.settle()
    return page


def test_print_has_every_view_and_row(browser, headroom):
    page = printed(browser, headroom, thirty_jobs(headroom))
    assert page.texts("h2") == ["Overview", "Queues", "Jobs", "Preemption", "Hosts", "Utilization"]
    assert len(page.names("jobs")) == 30 and page.all(".more") == []
    page.script("dispatchEvent(new Event('afterprint'))")
    assert page.texts("h2") == ["Overview"]


@pytest.mark.parametrize("case", ["two_runs", "plan", "batch", "sweep"])
def test_print_fits_a4_at_8_points(browser, headroom, case):
    page = printed(browser, headroom, getattr(cases, case)(headroom))
    assert list(filter(None, page.each("body *", SMALL_TEXT))) == []
    right = "it.getBoundingClientRect().right - document.body.getBoundingClientRect().left"
    edges = page.each("table, canvas, p, code", f"[it.tagName, it.closest('[id]').id, {right}]")
    assert [edge for edge in edges if edge[2] > A4_TEXT_WIDTH + 1] == []
    page.assert_sound()
