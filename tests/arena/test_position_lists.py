from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from treeviz.arena.position_lists import read_positions
from treeviz_engine.registry import make_game

CLEAN = [("3", "3", "4"), ("0", "6"), ("6", "5", "5", "1")]


def read(text, game="connect4"):
    Path("list.txt").write_bytes(text.encode())
    return read_positions(Path("list.txt"), lambda position: make_game(game, position.moves, position.board))


@pytest.mark.parametrize(
    "text",
    [
        "3 3 4\n0 6\n6 5 5 1\n",
        "\ufeff3 3 4\r\n\r\n0 6\r\n6 5 5 1",
        "3 3 4\r0 6\r6 5 5 1\r",
        "  3\t3\t4 \n0\u00a06\n6  5 5 1\n",
        "3,3,4,\n0,6,,\n,,,\n6,5,5,1\n",
        "3;3;4\n0; 6\n6;5;5;1\n",
        '"3 3 4"\n"0 6"\n"6 5 5 1"\n',
        "[3, 3, 4]\n[0, 6]\n[6, 5, 5, 1]\n",
        "[\n [3, 3, 4],\n [0, 6],\n [6, 5, 5, 1],\n]\n",
        "(3, 3, 4)\n(0, 6)\n(6, 5, 5, 1)\n",
        "334\n06\n6551\n",
        "445 -1\n17 0\n7662 12\n",
        "4 4 5\n1 7\n7 6 6 2\n",
        "1. 3 3 4\n2. 0 6\n3) 6 5 5 1\n",
        "# my set\n3 3 4  # the study's\n// 1 1\n0 6\n6 5 5 1\n",
        "Test positions, week 3\n=====\n\n3 3 4\n0 6\n6 5 5 1\n\nTotal: 3 positions\n",
        "3 positions from 2026/10/04\n3 3 4\n0 6\n6 5 5 1\n",
        "Moves\n3 3 4\n0 6\n6 5 5 1\n",
        'id,Moves,score\n1,3 3 4,2\n2,"0,6",0\n3,6 5 5 1,-1\n',
        "My set;;\nid;moves;note\n1;3 3 4;a\n;;\n2;0 6;b\n3;6 5 5 1;c\nTotal;;3\n",
        "| name | moves |\n|---|---|\n| a | 3 3 4 |\n| b | 0 6 |\n| c | 6 5 5 1 |\n",
        '[[3, 3, 4], "0 6", {"moves": [6, 5, 5, 1]}]',
        '{"moves": "3 3 4"}\n{"moves": [0, 6], "id": 2}\n{"Moves": "6551"}\n',
    ],
)
def test_each_form_gives_the_clean_list(text):
    assert [position.moves for position in read(text).positions] == CLEAN


def test_what_was_skipped_or_assumed_is_told():
    assert read("My set\n3 3 4\nThe end\n").notes == ["Skipped 2 lines of text: 1, 3."]
    assert "count from 1" in read("4 7\n7 1\n").notes[0]


@pytest.mark.parametrize("game", ["tictactoe", "connect4", "kalah", "konane:size=6"])
@pytest.mark.parametrize("join", ["\n", "/"])
def test_boards_are_read_as_they_are_printed(game, join):
    boards, played = [], make_game(game)
    for _ in range(4):
        played.advance(played.legal_moves()[-1])
        boards.append(played.text())
    text = ("\n\n" if join == "\n" else "\n").join(board.replace("\n", join) for board in boards)
    positions = read(text, game).positions
    assert [make_game(game, position.moves, position.board).text() for position in positions] == boards


def test_chess_positions_as_fen_epd_or_moves():
    fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
    positions = read(f'Openings\n{fen} 0 1\n{fen} bm e5; id "one";\ne2e4\n', "chess").positions
    assert len(positions) == 3
    assert len({make_game("chess", position.moves, position.board).key() for position in positions}) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 3 4\n0 9\n", "list.txt, line 2: unknown move '9'"),
        ("3 3 4\n2 7\n1 1\n", "count from 0"),
        ("3 3 4\nthree three\n0 6\n", "line 2"),
        ("3 3 4\n3 3 four\n", "line 2"),
        ("0 0 0 0 0 0 0\n", "line 1"),
        ("1,3 3 4,2\n", "Add a header"),
        ("id,moves\n1,3 3\n2,3 8\n", "line 3"),
        ("", "holds no position"),
        ("Only a title\n", "holds no position"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(treeviz.TreevizError, match=message):
        read(text)


def test_repeats_and_finished_games_are_left_out_and_told():
    report = treeviz.evals("tictactoe", "zero", "zero", positions=["4", [4], "0 3 1 4 2", []])
    assert report.positions == 2
    assert report.notes() == ["Left out 1 position that came twice.", "Left out 1 position with no choice of moves."]


@given(st.lists(st.sampled_from([*'037 ,;\n\t"[]{}()#-./|:XO\0', "moves", "title", "1. ", "start"]), max_size=25))
def test_any_text_gives_positions_or_one_clear_error(pieces):
    try:
        assert read("".join(pieces)).positions
    except treeviz.TreevizError as error:
        assert "list.txt" in str(error)
