"""Drives the pages of explain.bats in headless Chromium.

page.py ONE.html COMPARISON.html
"""

import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def find(scope, selector):
    return scope.find_elements("css selector", selector)


def choose(browser, code):
    next(row for row in find(browser, ".listing tr[tabindex]") if code in row.text).click()
    return find(browser, ".warp")[0]


def background(browser):
    return find(browser, "body")[0].value_of_css_property("background-color")


def check_page(browser):
    text = find(browser, "body")[0].text
    for part in ("Findings", "Where the time goes", "Roofline", "Instructions", "Samples"):
        assert part in text, part
    for part in ("<b>&.cl", "</script><script>window.injected = 1", "counted", "modelled"):
        assert part in text, part
    assert "undefined" not in text
    assert "NaN" not in text
    assert browser.execute_script("return window.injected") is None
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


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


def main():
    one, comparison = (Path(name).resolve().as_uri() for name in sys.argv[1:])
    options = webdriver.ChromeOptions()
    for option in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1000"):
        options.add_argument(f"--{option}")
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as browser:
        browser.get(one)
        check_page(browser)
        check_pictures(browser)
        check_themes(browser)
        browser.get(comparison)
        check_page(browser)
        left, right = (listing.rect for listing in find(browser, ".listing"))
        assert left["y"] == right["y"]
        assert left["x"] + left["width"] < right["x"]


if __name__ == "__main__":
    main()
