"""A new user's whole journey in Chromium, against whyrec installed from its wheel."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from whyrec.core.data.demo import simulate
from whyrec.core.generators.registry import NETWORKS, generator_info
from whyrec.core.metrics.tone import polarity

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="needs Chromium; set CI=true")
CHECKOUT = Path(__file__).parent.parent
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=200_000)


@pytest.fixture
def command(tmp_path):
    """`whyrec` in a new environment, which borrows only the dependencies from this one."""
    ignored = shutil.ignore_patterns(
        ".venv", ".git", "models", "artifacts", "*cache*", "*.egg-info"
    )
    shutil.copytree(CHECKOUT, tmp_path / "source", ignore=ignored)
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, tmp_path / "source"], check=True)
    shutil.rmtree(tmp_path / "source")
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths(vars={"base": tmp_path / "env"})
    python = shutil.which("python", path=paths["scripts"])
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "--python", python, "install", "--no-deps", wheel], check=True)
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("whyrec", path=paths["scripts"])


@pytest.fixture
def address(command, tmp_path, empty_home):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    server = psutil.Popen([command, "app", "--port", str(port)], cwd=tmp_path, env=headless)
    try:
        for _ in range(600):
            if listening := [c.laddr for c in server.net_connections() if c.status == "LISTEN"]:
                break
            time.sleep(0.1)
        assert listening == [("127.0.0.1", port)]
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


@pytest.fixture
def browser(address):
    """Fails the test on any outside request or console error."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        context = chromium.new_context(viewport={"width": 1280, "height": 720})
        context.set_default_timeout(120_000)
        context.route(lambda url: not url.startswith((address, "file:")), refuse)
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        context.on("weberror", lambda error: faults.append(error.error))
        yield context
    assert not faults


def settle(page):
    page.wait_for_timeout(500)
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def visit(page, title):
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def text_at(page, key):
    page.get_by_role("slider").first.press(key)
    settle(page)
    return " ".join(page.locator(".sentence").all_inner_texts())


def as_a_shop_exports_them(reviews):
    """Headers of its own, e-mail addresses, dates, and some spam."""
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(reviews.index, "D")
    return pd.DataFrame(
        {
            "Review Date": days.strftime("%Y-%m-%d"),
            "Customer Email": reviews["user"] + "@example.com",
            "SKU": reviews["item"],
            "Product Name": reviews["title"],
            "Rating (1-5)": reviews["rating"],
            "Comment": reviews["text"].mask(reviews.index % 50 == 0, "Buy cheap watches here."),
            "Status": np.where(reviews.index % 50 == 0, "spam", "published"),
        }
    )


def test_from_a_file_to_a_report(browser, address, tmp_path):
    reviews = simulate(400, 60, 30, seed=5).reviews
    as_a_shop_exports_them(reviews).to_csv(tmp_path / "shop.csv", index=False, sep=";")
    page = browser.new_page()
    page.goto(address)
    expect(page.locator(".sentence").first).to_be_visible()
    expect(page.get_by_text("In the background")).to_be_visible()

    visit(page, "Train")
    stops = page.get_by_role("button", name="Stop", exact=True)
    while stops.count():
        # A job may end at any moment, and `click` would wait for its button for ever.
        stops.evaluate_all("buttons => buttons.at(-1)?.click()")
        page.wait_for_timeout(1500)

    visit(page, "Data")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "shop.csv")
    click(page, "Prepare")
    expect(page.get_by_role("combobox", name="Data set")).to_have_value("shop")
    expect(page.get_by_text("shop: 392 reviews")).to_be_visible()

    visit(page, "Product")
    expect(page.get_by_text("reviewers who judge the").first).to_be_visible()
    expect(page.locator(".bars .point").first).to_be_visible()

    visit(page, "Train")
    for model in NETWORKS[1:]:
        page.get_by_text(generator_info(model).label, exact=True).first.click()
        settle(page)
    page.get_by_text("More settings").click()
    page.get_by_label("Override settings").fill("hidden_size=96 embedding_size=96")
    page.keyboard.press("Enter")
    settle(page)
    click(page, "Start training")
    expect(page.get_by_text("In progress")).to_be_visible()
    page.close()

    page = browser.new_page()
    page.goto(f"{address}/?data=shop")
    visit(page, "Train")
    expect(page.get_by_text("trained in")).to_be_visible()

    visit(page, "Try it")
    choose(page, "Generator", generator_info(NETWORKS[0]).label)
    expect(page.get_by_text("Generated text")).to_be_visible()
    unhappy, happy = text_at(page, "Home"), text_at(page, "End")
    assert polarity([unhappy])[0] < polarity([happy])[0] > 0
    expect(page.locator("mark").first).to_be_visible()

    visit(page, "Recommend")
    expect(page.get_by_text("Because they gave").first).to_be_visible()
    page.locator("details.count summary").first.click()
    expect(page.locator("details[open] blockquote")).to_be_visible()

    visit(page, "Train")
    page.get_by_role("tab", name="Run the study").click()
    pills = page.get_by_role("tabpanel").locator("button[aria-pressed=true]")
    while (others := pills.filter(has_not_text="Real quotes", visible=True)).count():
        others.first.click()
        settle(page)
    page.get_by_label("Time budget in minutes").fill("1")
    page.keyboard.press("Enter")
    settle(page)
    click(page, "Start the study")
    expect(page.get_by_text("A study has finished")).to_be_visible()
    visit(page, "Results")
    page.get_by_role("tab", name="More measures").click()
    settle(page)
    page.locator(".bars .point").first.click(force=True)
    expect(page.get_by_role("dialog").locator(".card").first).to_be_visible()
    page.keyboard.press("Escape")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("which generator").first).to_be_visible()
    expect(page.locator(".bars .point").first).to_be_visible()
    assert "@example.com" not in page.content() and "cheap watches" not in page.content()
