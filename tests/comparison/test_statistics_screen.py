import re

import pytest
from playwright.sync_api import expect

import treeviz
from browsing import wait_for_step
from sample_searches import TEXTBOOK, recorded


def tile(page, label):
    return page.locator(".tile", has=page.get_by_text(label, exact=True))


def test_tiles_charts_and_a_sweep_that_can_be_copied_and_saved(page, serve):
    first, second = (
        treeviz.search("tictactoe", f"{agent}:win_distance=off", moves="4", record=True).trace
        for agent in ("minimax", "alphabeta")
    )
    first.search().result = first.search().result._replace(untraced_seconds=None)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{serve(first, second).url}/statistics?trace=1&b=2")
    expect(tile(page, "Nodes")).to_contain_text("55,505")
    expect(tile(page, "Speedup of B")).to_contain_text("needs untraced times")
    page.get_by_role("button", name="Measure").click()
    expect(tile(page, "Speedup of B")).to_contain_text("×")

    page.fill("#sweep-agents", "minimax, alphabeta:table=on,deepen=on")
    page.fill("#sweep-depths", "1-3")
    page.get_by_role("button", name="Run").click()
    sweep = page.locator(".card", has=page.get_by_role("columnheader", name="Speedup"))
    expect(sweep.locator("tbody tr")).to_have_count(6)
    sweep.get_by_role("button", name="CSV").click()
    expect(sweep.get_by_role("button", name="Copied")).to_be_visible()
    assert f"3,minimax,{1 + 8 + 8 * 7 + 8 * 7 * 6}," in page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        page.locator(".card", has_text="Nodes by depth").get_by_role("link", name="SVG").click()
    assert "Nodes by depth" in download.value.path().read_text(encoding="utf-8")


def test_the_scope_the_subtree_and_a_link_to_the_nodes(page, serve):
    page.goto(f"{serve(recorded([1, 2], TEXTBOOK)).url}/statistics")
    expect(page.locator(".headline")).to_contain_text("11 nodes")
    expect(page.get_by_text("treeviz sweep --script")).to_be_visible()
    for path, shown in (("9", "unknown move '9'"), ("2", "4 nodes under [2]")):
        page.fill("input[name=path]", path)
        page.keyboard.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()
    page.select_option("select[name=scope]", "all")
    expect(page.locator(".headline")).to_contain_text("14 nodes in 2 searches")
    tile(page, "First-move cutoffs").click()
    wait_for_step(page, 11)


def test_a_new_search_is_set_up_on_the_board(page, serve):
    page.goto(serve().url)
    page.locator("#top").get_by_role("link", name="New search").click()
    page.fill("input[name=game]", "tictactoe")
    expect(page.locator(".new-board .cell")).to_have_count(9)
    page.locator(".new-board .cell").nth(4).click()
    expect(page.locator("input[name=moves]")).to_have_value("4")
    page.fill("input[name=agent]", "minimax")
    page.fill("input[name=second]", "alphabta")
    page.keyboard.press("Enter")
    expect(page.locator(".new-search .problem")).to_contain_text("Did you mean 'alphabeta'?")
    page.fill("input[name=second]", "alphabeta")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict h1")).to_contain_text("against 55,505")


def test_a_long_search_shows_progress_and_is_cancelled(page, serve):
    server = serve()
    page.goto(server.url)
    page.locator("#top").get_by_role("link", name="New search").click()
    page.fill("input[name=agent]", "minimax:depth=30")
    page.keyboard.press("Enter")
    expect(page.locator(".job")).to_contain_text(re.compile("Searching: [1-9]"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job")).to_contain_text("Cancelled after")
    assert server.workspace.traces == {}


@pytest.mark.parametrize(
    ("key", "spec"),
    [("game", "{}:Game"), ("game", "{}"), ("agent", "{}:Bot"), ("second", "alphabeta:depth=1,eval={}:score")],
)
def test_the_browser_cannot_name_a_python_file(page, serve, tmp_path, key, spec):
    plugin, proof = tmp_path / "plugin.py", tmp_path / "imported"
    plugin.write_text(f"open({str(proof)!r}, 'w').close()\n")
    form = {"game": "tictactoe", "agent": "first", key: spec.format(plugin)}
    reply = page.request.post(f"{serve().url}/api/new/start", params=form).json()
    assert "command line only" in reply["error"]
    assert not proof.exists()
