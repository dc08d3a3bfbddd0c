import re
from pathlib import Path
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from playwright.sync_api import expect

import treeviz

AGENTS = {"deep": "alphabeta:depth=4", "<b>shallow</b>": "alphabeta:depth=1"}


def visit(page, server, address):
    page.goto(urljoin(server.url, address))


def opened(page, server, screen, key="trace"):
    """The trace that the page has gone to."""
    page.wait_for_url(f"**/{screen}?*")
    return server.workspace.traces[dict(parse_qsl(urlsplit(page.url).query))[key]]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_match_is_set_up_watched_stopped_and_resumed(page, serve):
    Path("gate.py").write_text(
        "import os, time\n"
        "calls = 0\n"
        "def bot(state):\n"
        "    global calls\n"
        "    calls += 1\n"
        "    while calls > 12 and not os.path.exists('open'):\n"
        "        time.sleep(0.02)\n"
        "    return state.moves[0]\n"
    )
    visit(page, serve(plugins=["gate.py:bot"]), "/arena")
    expect(page.get_by_role("heading", name="Which agent is stronger?")).to_be_visible()
    press(page, "connect4")
    press(page, "Remove C")
    page.get_by_label("Spec B").fill("gate.py:bot")
    page.get_by_label("Games a pair").fill("15")
    page.get_by_text("Time, workers, seed, SPRT").click()
    page.get_by_label("Workers").fill("1")
    press(page, "Start")

    expect(page.locator(".game-list tbody tr").first).to_be_visible()
    expect(page.locator("#state")).to_have_text("Playing")
    press(page, "Stop")
    expect(page.locator("#state")).to_have_text("Stopped")
    (file,) = Path("treeviz-matches").iterdir()
    expect(page.locator(".game-list tbody tr")).to_have_count(treeviz.load_match(file).games)

    Path("open").touch()
    press(page, "Resume")
    expect(page.locator("#state")).to_have_text("Finished")
    assert treeviz.load_match(file).games == 30
    expect(page.locator("#verdict")).to_contain_text("deep beats shallow")
    expect(page.locator(".command")).to_contain_text(
        "treeviz match connect4 deep=alphabeta:depth=6 shallow=gate.py:bot"
    )


def test_the_latest_match_opens_and_leads_from_a_cell_to_a_search(page, serve):
    report = treeviz.match("connect4", AGENTS, games=8, workers=1)
    server, back = serve(), report.pairings[1]
    visit(page, server, "/arena")
    expect(page.locator("#verdict")).to_have_text(report.verdict())
    expect(page.locator(".rating .named").last).to_contain_text("<b>shallow</b>")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert f"deep,{back.wins},{back.losses},{back.draws}" in download.value.path().read_text("utf-8")

    page.get_by_title("Games with <b>shallow</b> first").get_by_text(f"{back.wins}–{back.losses}–{back.draws}").click()
    expect(page.locator(".game-list tbody tr td:first-child")).to_have_text([str(game) for game in range(2, 17, 2)])
    press(page, "4")
    expect(page.locator(".game-view h2")).to_contain_text("Game 4")
    for key in ["Home"] + ["ArrowRight"] * 5:
        page.keyboard.press(key)
    moves = report.game(4).moves
    expect(page.locator(".game-board .cell:not(.vacant)")).to_have_count(5)
    page.wait_for_url("**move=6*")
    page.reload()
    expect(page.locator(".game-view [role=status]")).to_contain_text(f"Move 6: deep plays {moves[5]}.")

    press(page, "Replay this search")
    assert opened(page, server, "replay").search().info["moves"] == moves[:5]
    page.go_back()
    press(page, "Compare agents")
    searched_by = [opened(page, server, "compare", key).search().info["agent"] for key in ("trace", "b")]
    assert searched_by == list(AGENTS.values())


def test_a_disagreement_opens_in_compare_with_one_click(page, serve):
    server = serve()
    visit(page, server, "/arena?tab=evals")
    page.get_by_label("Positions").fill("20")
    page.get_by_label("Reference").fill("4")
    press(page, "Run")
    report = treeviz.evals("konane:size=6", "mobility", "material", "distance", positions=20, reference=4)
    expect(page.locator("#verdict")).to_have_text(report.verdict())
    expect(page.locator(".warning")).to_contain_text("distance is not symmetric")

    page.get_by_title("mobility and distance").click()
    expect(page.locator(".opinion .named").last).to_contain_text("distance")
    expect(page.locator(".scatter .differ")).to_have_count(round(20 * (1 - report.pairs[1].same_move)))
    press(page, "Compare the two searches")
    one, other = (opened(page, server, "compare", key) for key in ("trace", "b"))
    assert [trace.search().info["evaluation"] for trace in (one, other)] == ["mobility", "distance"]
    assert one.search().info["moves"] == other.search().info["moves"]
    assert one.move != other.move


@pytest.mark.parametrize(
    "request_",
    [
        "arena/start?game=connect4&spec0=other.py:bot&spec1=first",
        "arena/start?game=other.py:bot&spec0=first&spec1=first",
        "arena/start?game=connect4&spec0=x%3Dalphabeta:eval%3Dother.py:bot&spec1=first",
        "arena/resume?match=1",
        "arena/search?match=1&game=1&move=5",
        "evals/start?game=connect4&spec0=other.py:bot&spec1=zero",
        "evals/start?game=connect4&spec0=zero&spec1=zero&reference=alphabeta:eval%3Dother.py:bot",
        "play/position?game=connect4&agent=other.py:bot",
        "play/reply?game=connect4&agent=other.py:bot",
    ],
)
def test_neither_a_request_nor_a_saved_match_runs_a_file_that_was_not_named(request_):
    from treeviz.app.shell import build_app
    from treeviz.app.workspace import Workspace

    Path("other.py").write_text("open('ran', 'w').close()\ndef bot(state):\n    return state.moves[0]\n")
    if "match=1" in request_:
        treeviz.match("connect4", "other.py:bot", "first", games=1, workers=1)
        Path("ran").unlink()
    client = build_app(Workspace(plugins=["mine.py:bot"])).server.test_client()
    assert "answer" in client.get("/api/arena/setup").json
    assert "command line" in client.get(f"/api/{request_}").json["error"]
    assert not Path("ran").exists()


def test_a_game_is_played_on_the_board_and_a_reply_opens_its_search(page, serve):
    server = serve()
    visit(page, server, "/play?game=tictactoe&agent=alphabeta")
    page.locator('[data-move="1"]').click()
    expect(page.locator(".play-history li")).to_have_count(2)
    reply = treeviz.search("tictactoe", "alphabeta", moves="1")
    expect(page.locator(".play-history .agent strong")).to_have_text(reply.move)
    press(page, "Open the search behind move 2")
    trace = opened(page, server, "replay")
    assert (trace.move, trace.totals.nodes) == (reply.move, reply.nodes)

    page.go_back()
    expect(page.locator(".play-history li")).to_have_count(2)  # until then, the board is still Replay's
    for plies in (4, 6):
        page.locator("[data-move]").first.focus()
        page.keyboard.press("Enter")
        expect(page.locator(".play-history li")).to_have_count(plies)
    press(page, "Take back")
    expect(page.locator(".play-history li")).to_have_count(4)
    visit(page, server, "/play?game=tictactoe&agent=alphabeta&moves=1+0+2+3+5")
    expect(page.locator("#play-status")).to_have_text("You lose.")


def test_jumps_take_two_clicks_and_games_with_no_board_have_buttons(page, serve):
    server = serve()
    visit(page, server, "/play?game=konane:size=6&agent=first&moves=x00+x01")
    page.locator(".cell.offered").click()
    page.locator(".cell.offered").click()
    expect(page.locator(".play-history li strong").nth(2)).to_have_text("20-00")

    visit(page, server, "/play?game=[[3,12],[2,4]]&agent=minimax&side=second")
    press(page, "1")
    expect(page.locator("#play-status")).to_have_text("You lose by 12.")


def test_a_long_search_can_be_cancelled_and_a_mistake_says_what_to_do(page, serve):
    visit(page, serve(), "/play?game=connect4&agent=mcts:time=600&side=second")
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    page.get_by_label("Opponent").fill("alphabta")
    press(page, "New game")
    expect(page.locator(".empty")).to_contain_text(re.compile("Did you mean 'alphabeta'.*start a new game"))


def test_only_a_plug_in_that_is_a_game_is_offered_as_one(page, serve):
    Path("mine.py").write_text(
        "def score(state, player):\n    return 0\n"
        "class Bot:\n    def __call__(self, state):\n        return state.moves[0]\n"
    )
    game = f"{Path(__file__).parents[2] / 'examples' / 'domineering.py'}:Domineering"
    page.goto(f"{serve(plugins=['mine.py:score', 'mine.py:Bot', game]).url.rstrip('/')}/arena")
    expect(page.locator(".presets button").filter(has_text=".py:")).to_have_text([game])
