"""The chat page, in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.server.harness import COMPANY, eventually

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
MARKUP = '"></script><x-tag onclick="document.title=0">{{send}}</x-tag>'


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not (chromium and sync_playwright):
        missing = pytest.fail if os.environ.get("REQUIRE_SERVICES") == "1" else pytest.skip
        missing("Chromium or playwright is not installed (Debian: apt-get install chromium)")
    expect.set_options(timeout=10_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, ONLY_LOOPBACK])


@pytest.fixture
def visit(browser, serve):
    """Opens a server's page on a small phone. A script error, or a breach of the policy, fails the test."""
    context = browser.new_context(viewport={"width": 320, "height": 640}, has_touch=True, is_mobile=True)
    context.set_default_timeout(15_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))

    def open_page(server):
        page = context.new_page()
        page.goto(server.url)
        return page

    yield open_page
    context.close()
    assert errors == []


def say(page, question):
    page.get_by_role("textbox").fill(question)
    page.get_by_role("textbox").press("Enter")


def last_answer(page):
    return page.locator(".turn .answer").last


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_conversation_with_sources_is_kept_over_a_reload_until_a_new_one_starts(serve, visit):
    page = visit(serve())
    expect(page).to_have_title("小满家居客服")
    button(page, "可以开发票吗？").tap()
    expect(last_answer(page)).to_contain_text("电子发票")
    say(page, "清风电扇多少钱")
    expect(button(page, "有帮助")).to_have_count(2)
    page.reload()
    expect(page.get_by_text("products.csv")).to_be_hidden()
    page.get_by_text("参考资料").last.tap()
    expect(page.get_by_text("products.csv")).to_be_visible()
    say(page, "它多重")
    expect(last_answer(page)).to_contain_text("4.5")
    button(page, "开始新对话").tap()
    page.reload()
    expect(page.locator(".turn")).to_have_count(0)


def test_candidates_and_a_person_are_a_tap_away(serve, visit, make_folder):
    lamps = "名称,价格(元)\n晨光台灯 标准版,199\n晨光落地灯 标准版,399\n清风电扇,329\n"
    page = visit(serve(make_folder(COMPANY | {"products.csv": lamps})))
    say(page, "多少钱")
    page.locator(".candidates").get_by_role("button", name="清风电扇").tap()
    expect(last_answer(page)).to_contain_text("329")
    button(page, "转人工").tap()
    expect(page.get_by_role("link", name="400-800-1234")).to_have_attribute("href", "tel:400-800-1234")


def test_a_thumb_reaches_bot_logs(serve, visit, folder):
    page = visit(serve())
    say(page, "晨光台灯多少钱")
    button(page, "没帮助").tap()
    expect(page.get_by_text("感谢您的反馈")).to_be_visible()
    page.reload()
    expect(button(page, "没帮助")).to_have_attribute("aria-pressed", "true")
    logs = subprocess.check_output([sys.executable, "-m", "bot", "logs", "--json", "--data", folder])
    assert [(turn["question"], turn["feedback"]) for turn in json.loads(logs)] == [("晨光台灯多少钱", "down")]


def test_the_enter_that_confirms_chinese_input_does_not_send(serve, visit):
    page = visit(serve())
    field = page.get_by_role("textbox")
    field.focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    keyboard.send("Input.insertText", {"text": "你好"})
    # As Safari does it: the composition has already ended.
    field.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    field.press("Shift+Enter")
    expect(field).to_have_value("你好\n")
    expect(page.locator(".turn")).to_have_count(0)
    field.press("Enter")
    expect(page.locator(".question")).to_have_text("你好")


def test_all_text_stays_text_and_fits_a_phone(serve, visit, make_folder):
    cell = MARKUP.replace('"', '""') + "x" * 100
    files = {
        "bot.toml": f"name='{MARKUP}'\ngreeting='{MARKUP}'\ncontact='javascript:alert(1)'\nlanguage='zh'",
        "faq.csv": f'问题,答案\n"问{cell}","答{cell}"\n',
    }
    page = visit(serve(make_folder(files)))
    page.locator("#suggestions button").tap()
    page.get_by_text("参考资料").tap()
    for part in ("h1", ".bubble >> nth=0", "#suggestions", ".question", ".answer", ".sources li"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    button(page, "转人工").tap()
    expect(button(page, "有帮助")).to_have_count(2)
    expect(page.locator("x-tag, a[href]")).to_have_count(0)
    assert page.locator("main").evaluate("main => main.scrollWidth") == 320


def test_an_english_folder_gets_an_english_page_which_chats_without_a_log(serve, visit, make_folder):
    files = {
        "bot.toml": 'contact = "help@shop.example"',
        "faq.csv": "Question,Answer\nDo you ship?,Yes we do.\n",
    }
    page = visit(serve(make_folder(files), BOT_LOG=0))
    expect(page.locator("html")).to_have_attribute("lang", "en")
    button(page, "Human").tap()
    expect(page.get_by_role("link")).to_have_attribute("href", "mailto:help@shop.example")
    expect(button(page, "Helpful")).to_have_count(0)


def test_an_answer_shows_as_it_is_written_and_can_be_stopped(serve_model, serve, visit):
    serve_model(["Final Answer: 晨光台灯售价199元。" + "很好" * 400], chunk_delay=0.05, chunk_chars=2)
    page = visit(serve())
    say(page, "晨光台灯多少钱")
    expect(last_answer(page)).to_have_text("晨光台灯售价199元。")
    button(page, "停止回答").tap()
    expect(page.get_by_text("回答已中断")).to_be_visible()


def test_a_reload_in_mid_answer_keeps_the_question_for_another_try(serve, held_model, visit):
    page = visit(serve())
    say(page, "晨光台灯多少钱")
    eventually(lambda: held_model.prompts)
    page.reload()
    held_model.release.set()
    button(page, "重试").tap()
    expect(page.locator(".answer")).to_have_text([held_model.answer])


def test_a_second_question_waits_for_the_first_and_both_reach_another_tab(serve, held_model, visit):
    server = serve()
    other_tab, page = visit(server), visit(server)
    say(page, "晨光台灯多少钱")
    say(page, "可以开发票吗？")
    held_model.release.set()
    for tab in (page, other_tab):
        expect(tab.locator(".answer")).to_contain_text(["199", "电子发票"])


def test_the_page_recovers_from_a_lost_network_and_a_forgotten_conversation(serve, visit):
    server = serve()
    page = visit(server)
    say(page, "你好")
    expect(button(page, "有帮助")).to_be_visible()
    assert server.bot.store.delete_session(server.bot.store.latest_session("web-")) == 1
    page.context.set_offline(True)
    say(page, "晨光台灯多少钱")
    expect(page.get_by_text("网络连接不畅")).to_be_visible()
    page.context.set_offline(False)
    button(page, "重试").tap()
    expect(last_answer(page)).to_contain_text("199")


def test_a_customer_who_is_too_fast_is_told_so(serve, visit):
    page = visit(serve(BOT_TRUSTED_RATE=1))
    say(page, "你好")
    expect(page.get_by_text("您发送得有点快")).to_be_visible()
