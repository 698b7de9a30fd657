"""The page in real Chromium."""

import csv
import gzip
import json
import re
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from hub_standin import serve_hub
from running import ON_A_SPACE, eventually, serving, slow_file

MARKUP = "<img src=x onerror=window.ran=1> <b>fett</b> ${window.ran=1} {{7*7}} `x`"
GSW, DE = "Mir gönd hüt no go schwümme", "Wir gehen heute noch schwimmen"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    pairs = tmp_path_factory.mktemp("pairs") / "pairs.jsonl"
    pair = {"gsw": "S Kamel isch <i>hüt</i> z spaat cho", "de": MARKUP, "source": MARKUP}
    pairs.write_text(json.dumps(pair | {"license": MARKUP}))
    with serving("--pairs", pairs) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Every visit also checks that the page asked no other host and ran no user's script."""
    pages, asked = [], []

    def open_page(**options):
        page = browser.new_context(permissions=["clipboard-write"], **options).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        page.wait_for_selector("#examples button")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("window.ran") is None
        page.context.close()
    assert {urlsplit(url).hostname for url in asked if url.startswith("http")} == {"127.0.0.1"}


def upload(page, name, content):
    page.get_by_role("tab", name="File").click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("#upload input[type=file]").set_input_files(file)


def test_pasting_gives_the_verdict_the_sentence_and_the_hints(visit, phrase):
    page = visit()
    result = page.locator("#result")
    expect(result).to_have_text("")
    page.evaluate("text => navigator.clipboard.writeText(text)", phrase["gsw"])
    page.get_by_role("textbox", name="Your text").press("ControlOrMeta+v")
    expect(result.get_by_role("heading", name="Swiss German")).to_be_visible()
    expect(result.locator(".german")).to_have_text(phrase["de"])
    expect(result).to_contain_text("model-written phrasebook")
    word, hint = (result.locator(f".hints {tag}").first.bounding_box() for tag in ("dt", "dd"))
    assert hint["x"] == word["x"]
    assert hint["y"] > word["y"]


def test_the_examples_show_each_kind_of_answer_and_work_by_keyboard(visit):
    page = visit()
    signs = [
        "What gave it away",
        "marked words differ",
        "A mix of",
        "Could be either",
        "No aligned",
    ]
    for button, sign in zip(page.locator("#examples button").all(), signs, strict=True):
        button.press("Enter")
        expect(page.locator("#result")).to_contain_text(sign, use_inner_text=True)


def test_a_slow_reply_does_not_overwrite_a_newer_one(visit):
    page = visit()
    held = []
    page.route("**/gradio_api/run/**", lambda route: held.append(route), times=1)
    page.locator("#text textarea").fill(GSW)
    while not held:
        page.wait_for_timeout(20)
    page.locator("#text textarea").fill(DE)
    page.wait_for_timeout(500)
    held[0].continue_()
    page.wait_for_timeout(500)
    expect(page.locator("#result h2")).to_have_text("Standard German", use_inner_text=True)


def test_a_phone_in_german_and_dark_needs_no_sideways_scrolling(visit):
    page = visit(viewport={"width": 375, "height": 700}, locale="de-CH", color_scheme="dark")
    page.get_by_role("textbox", name="Ihr Text").fill(f"{GSW} {'chuchichäschtli' * 6}")
    expect(page.locator("#result h2")).to_have_text("Schweizerdeutsch", use_inner_text=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_markup_in_the_text_and_in_a_pairs_file_stays_text(visit):
    page = visit()
    result = page.locator("#result")
    page.locator("#text textarea").fill("S Kamel isch <i>hüt</i> z spaat cho")
    expect(result.locator(".german")).to_have_text(MARKUP)
    expect(result.locator("img, i")).to_have_count(0)
    page.locator("#text textarea").fill(f"{GSW}. We went home early that night {MARKUP}")
    expect(result.locator(".mixed")).to_contain_text(MARKUP)
    expect(result.locator("img")).to_have_count(0)


def test_the_reference_tab_answers_and_no_text_is_left_in_the_browser(visit, phrase):
    page = visit()
    page.locator("#text textarea").fill("Geheimwort")
    expect(page.locator("#result h2")).to_be_visible()
    page.get_by_role("tab", name="Reference").click()
    page.locator("#reference-text textarea").fill(f"{phrase['gsw']} Geheimwort")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#reference-label h2")).to_have_text("gsw")
    expect(page.get_by_role("textbox", name="Nearest German")).to_have_value(phrase["de"])
    stored = json.dumps(page.context.storage_state(indexed_db=True))
    assert "Geheimwort" not in stored + page.evaluate("JSON.stringify(sessionStorage)") + page.url


def test_a_spreadsheet_is_tagged_and_only_its_owner_can_find_the_result(visit, server):
    page = visit()
    rows = f"Umfrage\nNr;Frage;Echo\n007;{GSW};{DE}\n008;{MARKUP};{GSW}\n"
    upload(page, "umfrage.csv", rows.encode("cp1252"))
    expect(page.locator("#report")).to_contain_text("Pick the column")
    page.get_by_role("combobox", name="Column").click()
    page.get_by_role("option", name="Frage").click()
    expect(page.locator("#report .bar").first).to_be_visible()
    expect(page.locator("#report")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_text("Download the result").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert list(csv.reader(lines, delimiter=";"))[1][:4] == ["007", GSW, DE, "gsw"]

    folder = download.value.url.rsplit("/", 1)[0]
    assert re.search("=[0-9a-f]{32}/", folder)
    for listing in (folder, folder.rsplit("/", 1)[0]):
        assert httpx.get(listing).status_code == 404
    assert "umfrage" not in httpx.get(f"{server.url}/config").text + server.log()


def test_a_file_that_is_taken_back_does_not_hold_up_the_next(visit, server):
    page = visit()
    upload(page, "slow.txt.gz", slow_file())
    eventually(lambda: page.wait_for_timeout(20) or server.jobs())
    page.locator("#upload").get_by_role("button", name="Clear").click()
    upload(page, "quick.txt", GSW.encode())
    expect(page.locator("#report")).to_contain_text(GSW)
    assert not server.jobs()


def test_on_a_space_the_page_asks_no_other_host(browser):
    with serve_hub({}, "refuse") as hub, serving(HF_ENDPOINT=hub, **ON_A_SPACE) as server:
        page, outside = browser.new_page(), []
        page.route(
            lambda url: urlsplit(url).hostname != "127.0.0.1",
            lambda route: outside.append(route.request.url) or route.abort(),
        )
        page.goto(server.url, wait_until="networkidle")
        page.locator("#text textarea").fill(GSW)
        expect(page.locator("#result h2")).to_be_visible()
        upload(page, "chat.txt", GSW.encode())
        expect(page.locator("#report")).to_contain_text(GSW)
        page.get_by_text("Use via API").click()
        expect(page.get_by_text("/detect_many").first).to_be_visible()
        page.close()
    assert outside == []


def test_about_has_the_plot_the_limits_and_the_credits(visit):
    page = visit()
    page.get_by_role("tab", name="About").press("Enter")
    expect(page.locator("#about")).to_contain_text("Michael Scheiwiller")
    expect(page.get_by_role("heading", name="Limits")).to_be_visible()
    assert page.locator("#about img").evaluate("image => image.naturalWidth") > 0


def test_a_file_that_unpacks_past_the_limit_is_refused(visit, server):
    page = visit()
    upload(page, "big.txt.gz", gzip.compress(b"hoi du\n" * 2**20) * 40)
    expect(page.get_by_role("alert")).to_contain_text("big.txt.gz")
    expect(page.get_by_role("alert")).to_contain_text("unpacks")
    expect(page.get_by_role("alert")).not_to_contain_text(str(server.folder))
