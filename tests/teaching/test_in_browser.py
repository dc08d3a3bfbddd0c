"""Learn, practice and the Export menu, in Chromium."""

import shlex
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import treeviz
from browsing import wait_for_step
from sample_searches import TEXTBOOK


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, answers):
    for label, text in answers.items():
        page.get_by_label(label, exact=True).fill(text)


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value.path()


def test_a_typed_tree_is_searched_at_once_under_each_order_and_rule(page, serve):
    page.goto(f"{serve().url.rstrip('/')}/learn")
    status, tree = page.locator(".learn-status"), page.get_by_role("textbox", name="Tree")
    expect(status).to_contain_text("The value is 3. The search visits 11 of 13 nodes")
    press(page, "Best")
    expect(status).to_contain_text("visits 9 of 13")
    press(page, "As typed")
    tree.fill("[[4,5],[4,9]")
    expect(status).to_contain_text("never closed")
    tree.fill("[[4,5],[4,9]]")
    expect(status).to_contain_text("The value is 4. The search visits 6 of 7")
    press(page, "α > β")
    expect(status).to_contain_text("visits 7 of 7")
    page.reload()
    expect(status).to_contain_text("visits 7 of 7")
    wait_for_step(page, 0)
    page.keyboard.press("End")
    wait_for_step(page, 9)
    expect(page.locator("[data-node]")).to_have_count(7)


def test_a_generated_tree_is_the_one_that_the_command_gives_and_can_be_practised(page, serve):
    page.goto(f"{serve().url.rstrip('/')}/learn")
    press(page, "Generate…")
    enter(page, {"Seed": "7"})
    press(page, "New tree")
    (exercise,) = treeviz.generate(cutoffs=2, seed=7).exercises
    expect(page.get_by_role("textbox", name="Tree")).to_have_value(exercise.tree.replace(",", ", "))
    press(page, "Practise")
    press(page, "Show one step")
    expect(page.locator(".practice-verdict")).to_contain_text("Shown: the value of the node after 0 0.")


def test_offline_practice_tells_the_first_wrong_step_and_why(page, tmp_path):
    treeviz.export(treeviz.search(str(TEXTBOOK)).trace, tmp_path / "practice.html", practice=True)
    page.context.set_offline(True)
    page.goto((tmp_path / "practice.html").as_uri())

    def told(*phrases):
        press(page, "Check")
        for phrase in phrases:
            expect(page.locator(".practice-verdict")).to_contain_text(phrase)

    told("Nothing wrong so far. Next: the value of the node after 0.")
    enter(page, {"the value of the node after 0": "12", "the value of the root": "99"})
    told("First wrong step: the value of the node after 0.", "That is the highest, but MIN moves here.")
    enter(page, {"the value of the node after 0": "3"})
    told("First wrong step: α at the node after 1.", "MAX has secured 3 with move 0")
    enter(page, {"α at the node after 1": "+3", "β at the node after 1": "inf", "α at the node after 2": "3"})
    told("First wrong step: move 1 of the node after 1.", "2 ≤ α = 3")
    for cut in ("move 1 of the node after 1", "move 2 of the node after 1", "move 2 of the node after 2"):
        page.get_by_label(cut).check()
    enter(page, {"the value of the node after 1": "≤2", "the value of the node after 2": "2"})
    told("First wrong step: move 2 of the node after 2.", "(3, 5) by now, which is still open")
    page.get_by_label("move 2 of the node after 2").uncheck()
    enter(page, {"the value of the root": "3"})
    told("All correct.")


def test_each_of_several_exercises_keeps_its_entries(page, tmp_path):
    treeviz.generate(3, seed=1).save(tmp_path / "week.html")
    page.goto((tmp_path / "week.html").as_uri())
    enter(page, {"the value of the root": "5"})
    press(page, "Exercise 2")
    expect(page.get_by_label("the value of the root")).to_have_value("")
    press(page, "Exercise 1")
    expect(page.get_by_label("the value of the root")).to_have_value("5")


@pytest.mark.parametrize(
    ("screen", "button"),
    [
        ("replay?step=8", "Save step-8.svg"),
        ("learn?order=worst", "Save tree.svg"),
        ("statistics", "Save stats.html"),
        ("compare?trace=1&b=1", "Save compare.html"),
    ],
)
def test_the_export_menu_saves_what_its_command_saves(page, serve, cli, tmp_path, monkeypatch, screen, button):
    monkeypatch.chdir(tmp_path)
    treeviz.search(str(TEXTBOOK), output="my book.tvz")
    page.goto(f"{serve('my book.tvz').url.rstrip('/')}/{screen}")
    page.wait_for_selector(".tile" if screen == "statistics" else "#step[data-step]", state="attached")
    page.get_by_role("link", name="Export").click()
    saved = download(page, button).read_bytes()
    for command in page.locator("#menu .command code").inner_text().split(" && "):
        assert cli(*shlex.split(command)[1:]).status == 0
    assert (tmp_path / button.removeprefix("Save ")).read_bytes() == saved


def test_several_files_come_as_a_zip_and_a_refusal_is_told(page, serve):
    trace = treeviz.search("tictactoe").trace
    page.goto(f"{serve(trace).url.rstrip('/')}/replay?node={trace.node('0 1 2 3 4 5').step}")
    wait_for_step(page, 0)
    page.get_by_role("link", name="Export").click()
    page.get_by_role("group", name="Blank sheet").get_by_text("svg").click()
    press(page, "Save exercise.svg")
    expect(page.locator("#menu [role=status]")).to_contain_text("too large for an exercise")
    page.get_by_label("Only the subtree under 0 1 2 3 4 5").check()
    page.get_by_role("group", name="A page for each step").get_by_text("svg").click()
    expect(page.locator("#menu .command")).to_contain_text("--path '0 1 2 3 4 5' --steps")
    top = trace.node("0 1 2 3 4 5")
    assert len(ZipFile(download(page, "Save slides.svg")).namelist()) == top.last_step - top.step + 1


def test_a_tree_of_27_leaves_fits_a_small_screen(page, tmp_path):
    treeviz.generate(depth=3, branching=3, seed=7).save(tmp_path / "practice.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((tmp_path / "practice.html").as_uri())
    expect(page.locator(".paper img")).to_be_in_viewport(ratio=0.999)
