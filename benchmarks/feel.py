"""What a person waits for in Chromium. Start the app first, with the six networks trained.

python benchmarks/feel.py http://127.0.0.1:8501 NAME [MODEL[&decoding=sample]...]
"""

import shutil
import statistics
import sys
import time

from playwright.sync_api import Page, sync_playwright

IDLE = '[data-test-script-state="notRunning"]'
TEXTS = "[...document.querySelectorAll('.sentence')].map(one => one.innerText).join()"


def report(name: str, seconds: list[float]) -> None:
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    print(f"{name:28} {statistics.median(seconds):.2f} s ({spread})", flush=True)


def slide(page: Page, key: str) -> float:
    page.wait_for_timeout(500)
    before, started = page.evaluate(TEXTS), time.perf_counter()
    page.get_by_role("slider").first.press(key)
    page.wait_for_function(f"before => {TEXTS} != before", arg=before)
    page.wait_for_selector(IDLE)
    return time.perf_counter() - started


def visit(page: Page, title: str) -> float:
    page.wait_for_timeout(500)
    started = time.perf_counter()
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    heading = {"Overview": "Why would", "Product": "What reviewers say"}.get(title, title)
    page.get_by_role("heading", name=heading).first.wait_for()
    page.wait_for_selector(IDLE)
    return time.perf_counter() - started


def main(address: str, name: str, *models: str) -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page()
        page.set_default_timeout(120_000)
        for model in models or ("grounded", "attention-word", "all"):
            page.goto(f"{address}/try-it?data={name}&model={model}&stars=3")
            page.wait_for_selector(".sentence")
            page.wait_for_selector(IDLE)
            report(f"Slider, {model}", [slide(page, key) for key in ("Home", "End") * 3])
        titles = (
            "Overview",
            "Product",
            "Recommend",
            "Results",
            "Data",
            "Train",
            "Compare",
            "Try it",
        )
        rounds = [[visit(page, title) for title in titles] for _ in range(3)]
        for title, seconds in zip(titles, zip(*rounds, strict=True), strict=True):
            report(f"Page, {title}", list(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
