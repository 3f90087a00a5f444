"""Drives the pages of explain.bats and report.bats in headless Chromium.

page.py ONE.html COMPARISON.html
page.py --report REAL.html LONG.html
page.py --text PAGE.html
"""

import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait


def find(scope, selector):
    return scope.find_elements("css selector", selector)


def choose(browser, code):
    next(row for row in find(browser, ".listing tr[tabindex]") if code in row.text).click()
    return find(browser, ".warp")[0]


def background(browser):
    return find(browser, "body")[0].value_of_css_property("background-color")


def check_text(browser, *parts):
    text = find(browser, "body")[0].text
    for part in parts:
        assert part in text, f"{part} is not in: {text}"
    for slip in ("undefined", "NaN", "[object"):
        assert slip not in text, slip
    assert browser.execute_script("return window.injected") is None
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    log = browser.get_log("browser")
    assert log == [], log


def check_explanation(browser, *parts):
    cards = ("Findings", "Where the time goes", "Roofline", "Instructions", "Samples")
    check_text(
        browser, *cards, "</script><script>window.injected = 1", "counted", "modelled", *parts
    )


def check_pictures(browser):
    sectors, banks = find(choose(browser, "in[i * 8]"), "svg")
    assert [len(find(sectors, kind)) for kind in (".active", ".sector", ".link")] == [32, 32, 32]
    assert [len(find(banks, kind)) for kind in (".bank", ".used", ".clash")] == [32, 1, 31]
    lanes, banks, sectors = find(choose(browser, "out[i] ="), "svg")
    assert [len(find(lanes, kind)) for kind in (".active", ".idle")] == [8, 24]
    assert (len(find(banks, ".clash")), len(find(sectors, ".sector"))) == (7, 4)


def check_themes(browser):
    first = background(browser)
    find(browser, "header button")[0].click()
    second = background(browser)
    assert first != second
    dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
    browser.refresh()
    assert background(browser) == second


def check_explanations(browser, one, comparison):
    browser.get(one)
    check_explanation(browser, "<b>&.cl")
    check_pictures(browser)
    check_themes(browser)
    browser.get(comparison)
    check_explanation(browser, "<b>&.cl")
    left, right = (listing.rect for listing in find(browser, ".listing"))
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]


def await_title(browser, start):
    WebDriverWait(browser, 20).until(lambda _: browser.title.startswith(start))


def click(browser, words):
    next(part for part in find(browser, "a, button") if part.text == words).click()


def point_at(browser, share):
    """At the first track of the timeline, this far along its time."""
    canvas = find(browser, "canvas")[0]
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", canvas)
    width, height = canvas.size["width"], canvas.size["height"]
    x, y = 190 + share * (width - 190) - width / 2, 37 - height / 2
    ActionChains(browser, duration=0).move_to_element_with_offset(canvas, x, y).perform()
    return ScrollOrigin.from_element(canvas, round(x), round(y))


def check_timeline(browser):
    """The first of its two seconds is one launch, and the other is half filled with short ones."""
    point_at(browser, 0.25)
    check_text(browser, "launch 0", "1 s, from 0 ms", "2 s in view")
    origin = point_at(browser, 0.75)
    check_text(browser, " joined", "k has the largest part")
    strengths = browser.execute_script(
        """const canvas = document.querySelector("canvas");
        const row = canvas.getContext("2d").getImageData(190, 30, canvas.width - 190, 1);
        return [0.31, 0.81].map((share) => row.data[4 * Math.round(share * row.width)])"""
    )
    assert strengths[0] < strengths[1] < 200, strengths
    ActionChains(browser).scroll_from_origin(origin, 0, -462).perform()
    WebDriverWait(browser, 20).until(lambda _: find(browser, ".range")[0].text == "501 ms in view")
    point_at(browser, 0.25)
    check_text(browser, "k has the largest part")
    click(browser, "All")
    point_at(browser, 0.25)
    ActionChains(browser).click().perform()


def check_reports(browser, real, long):
    browser.get(real)
    check_text(browser, "heavy", "68 launches", "2 shapes", "Timeline", "Transfers", "256 KiB")
    click(browser, "light")
    await_title(browser, "light")
    check_explanation(browser, "62 launches", "Captured: launches 0, 60", "explain run -k light")
    check_text(browser, "This replays launch 0, and its outputs equal the program's.")
    assert len(find(find(choose(browser, "* 8] += 1"), "svg")[0], ".sector")) == 32
    browser.back()
    await_title(browser, "python3")
    assert not find(browser, ".listing")
    browser.get(long)
    check_text(browser, "<b>&</script>", "50,021 launches", "are joined")
    assert len(find(browser, ".kernels a")) == 15
    click(browser, "Show all 22")
    assert len(find(browser, ".kernels a")) == 22
    check_timeline(browser)
    await_title(browser, "<b>&")
    check_text(browser, "Its explanation failed: compile-error", "To explain it, run")
    check_themes(browser)


def print_text(browser, page):
    """With the picture of each line, and the labels for screen readers."""
    browser.get(page)
    check_text(browser)
    print(find(browser, "body")[0].text)
    for row in find(browser, ".listing tr[tabindex]"):
        row.click()
        print(find(browser, ".warp")[0].text)
        print(*(picture.get_attribute("aria-label") for picture in find(browser, ".warp svg")))


def main():
    check = {"--report": check_reports, "--text": print_text}.get(sys.argv[1], check_explanations)
    pages = [Path(name).resolve().as_uri() for name in sys.argv[1:] if not name.startswith("--")]
    options = webdriver.ChromeOptions()
    for option in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1000"):
        options.add_argument(f"--{option}")
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as browser:
        check(browser, *pages)


if __name__ == "__main__":
    main()
