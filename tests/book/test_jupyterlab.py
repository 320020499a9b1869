"""A downloaded chapter in a live JupyterLab, without jupyterlab-myst."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import pytest
from notebooks import write_notebook
from targets import ROOT

PATIENCE = 180_000  # milliseconds, for a busy machine


@pytest.fixture
def lab(browser, tmp_path):
    """The address of the LinHedge chapter on a server of its own."""
    write_notebook(ROOT / "book/effort/linhedge.md", tmp_path / "linhedge.ipynb")
    settings = tmp_path / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # render the cells that are out of view too
    extensions = tmp_path / "config/labconfig/page_config.json"
    extensions.parent.mkdir(parents=True)
    extensions.write_text('{"disabledExtensions": {"jupyterlab-myst": true}}')
    token = secrets.token_hex()
    environment = os.environ | {
        "COMPANION_WIDGETS": "live",
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "workspaces"),
    }
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, *offline]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            deadline = time.monotonic() + 120
            while not list(tmp_path.glob("runtime/jpserver-*-open.html")):  # written after the server's details
                assert server.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            details = json.loads(next(tmp_path.glob("runtime/jpserver-*.json")).read_text())
            yield f"{details['url']}lab/tree/linhedge.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_reader_runs_a_chapter_and_does_an_exercise(browser, lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    tab = browser.new_page()
    tab.set_default_timeout(PATIENCE)
    tab.goto(lab)
    tab.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'")
    expect(tab.locator("p", has_text="Effort falls from [run to see] in round 1")).to_be_visible()
    tab.evaluate("jupyterapp.restored.then(() => jupyterapp.commands.execute('notebook:run-all-cells'))")
    expect(tab.locator(".jp-OutputArea-output", has_text="Not attempted.")).to_have_count(
        tab.locator(".jp-CodeCell", has_text=".check(globals())").count()
    )
    assert tab.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_text_contents() == []

    read_the_chapter(tab, expect)
    do_an_exercise(tab, expect)
    work_a_widget(tab, expect)
    tab.close()


def read_the_chapter(tab, expect):
    prose = tab.locator(".jp-RenderedMarkdown")
    expect(prose.locator("p", has_text=re.compile(r"Effort falls from 0\.\d+ in round 1"))).to_be_visible()
    expect(prose.locator("blockquote", has_text="Theorem 1").locator("mjx-container").first).to_be_visible()
    assert not re.findall(r":::|```|\$|\{\w+\}|run to see", " ".join(prose.all_inner_texts()))
    assert prose.locator("mjx-merror").count() == 0

    proof = prose.locator("details", has_text="Proof").first
    expect(proof.locator("p").first).to_be_hidden()
    proof.locator("summary").click()
    expect(proof.locator("p").first).to_be_visible()

    prose.get_by_role("link", name="Hu et al. (2026)").first.click()
    expect(prose.locator("li", has_text="Xinyan Hu")).to_be_in_viewport()


def do_an_exercise(tab, expect):
    editor = tab.locator(".jp-CodeCell .cm-content", has_text="def fastest_rate").first
    call = tab.locator(".jp-CodeCell", has_text="linhedge_fastest_exercise.check")
    verdict = call.locator(".jp-OutputArea-output")

    def answer(code):
        editor.press("ControlOrMeta+a")
        tab.keyboard.insert_text(code)
        editor.press("ControlOrMeta+Enter")
        call.locator(".cm-content").press("ControlOrMeta+Enter")

    answer('def fastest_rate():\n    return "banana"')
    expect(verdict).to_contain_text(re.compile(r"Wrong\..*Expected:.*Got:.*fastest_rate\(\) = 'banana'", re.DOTALL))
    answer("def fastest_rate():\n    return 2.5")  # which only the hidden check can tell from the answer
    expect(verdict).to_contain_text(re.compile(r"Wrong\..*certified.*fastest_rate\(\) = 2\.5", re.DOTALL))

    solution = tab.locator("details", has_text="def fastest_rate")
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    answer(solution.locator("pre").inner_text())
    expect(verdict).to_have_text("Right. Every check passes.")


def work_a_widget(tab, expect):
    widget = tab.locator(".companion-live").first
    picture = widget.get_by_role("img")

    def expect_setting(words):
        expect(picture).to_have_attribute("aria-label", re.compile(re.escape(words)))

    widget.get_by_role("button", name="Pin").click()
    expect(widget).to_contain_text("Ghost of producers P: 2")
    widget.locator(".noUi-handle").press("ArrowRight")
    widget.get_by_role("button", name="1.5").click()
    expect_setting("producers P: 3, cost exponent c: 1.5")
    expect(picture.locator(".figure-ghost path")).not_to_have_count(0)
    widget.locator(".widget-play button").first.click()
    expect_setting("producers P: 16")
    widget.get_by_role("button", name="Reset").click()
    expect_setting("producers P: 2, cost exponent c: 2")
    expect(picture.locator(".figure-ghost path")).to_have_count(0)
