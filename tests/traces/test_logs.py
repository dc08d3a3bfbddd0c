import contextlib
import gzip
import io
import json
import re
from importlib.resources import files
from math import inf

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from sample_searches import TEXTBOOK, all_events, ragged_trees, recorded
from treeviz_traces import vocabulary
from treeviz_traces.errors import LimitError, TraceError, TraceWarning
from treeviz_traces.jsonl_export import write_jsonl
from treeviz_traces.loading import read_stream
from treeviz_traces.moves import format_moves, parse_moves
from treeviz_traces.selection import Selector
from treeviz_traces.text_export import write_text_log

JSON_LINES = """\
{"event": "ENTER", "side": "max", "alpha": "-inf", "beta": "inf"}
{"event": "ENTER", "move": "a", "side": "min", "alpha": "-inf", "beta": "inf"}
{"event": "LEAF", "move": "a1", "value": 3}
{"event": "EXIT", "value": 3}
{"event": "ENTER", "move": "b", "side": "min", "alpha": 3, "beta": "inf"}
{"event": "LEAF", "move": "b1", "value": 2}
{"event": "PRUNED", "move": "b2", "alpha": 3, "beta": 2}
{"event": "EXIT", "value": 2}
{"event": "EXIT", "value": 3, "best": "a"}
"""
TEXT_LOG = """\
ENTER | col=None | val=MAX (a=-inf, b=inf)
├── ENTER | col=4 | val=MIN (a=-inf, b=inf)
│ ├── LEAF | col=3 | val=13 (a=-inf, b=inf)
│ ├── child | col=3 | val=13 (a=-inf, b=inf)
├── EXIT | col=4 | val=13 (a=-inf, b=13)
├── child | col=4 | val=13 (a=-inf, b=inf)
├── ENTER | col=2 | val=MIN (a=13, b=inf)
│ ├── LEAF | col=0 | val=-7 (a=13, b=inf)
│ ├── child | col=0 | val=-7 (a=13, b=inf)
│ ├── PRUNED | a=13 | b=-7
├── EXIT | col=2 | val=-7 (a=13, b=-7)
├── child | col=2 | val=-7 (a=13, b=inf)
EXIT | col=None | val=13 (a=13, b=inf)
"""
SCHEMA = json.loads((files("treeviz_traces") / "event.schema.json").read_text())


def read(content, **options):
    return read_stream(io.BytesIO(content.encode() if isinstance(content, str) else content), "log", **options)


def written(write, trace):
    text = io.StringIO()
    write(trace, text)
    return text.getvalue()


def test_the_least_that_json_lines_need():
    trace = read(JSON_LINES)
    assert (trace.value, trace.move, trace.complete, trace.totals[:4]) == (3, "a", True, (5, 2, 1, 1))
    assert (trace.node("b").bound, trace.node("b b1").side) == ("upper", "max")


def test_the_text_log_is_read_and_written_alike():
    trace = read(TEXT_LOG)
    assert (trace.value, trace.move, trace.totals[:4]) == (13, "4", (5, 2, 1, 1))
    assert written(write_text_log, trace) == TEXT_LOG


def test_plain_minimax_has_no_windows():
    trace = read(re.sub(r"\(a=.*\)", "(a=N/A, b=N/A)", TEXT_LOG).replace("│ ├── PRUNED | a=13 | b=-7\n", ""))
    assert (trace.value, trace.root.alpha, trace.totals.cutoffs, trace.node("2").bound) == (13, None, 0, "exact")


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \t\n"),
    "title and summary": lambda text: f"=== Search tree ===\n{text}Leaf nodes: 2\nPruned | 1\nExit code 0",
    "other output": lambda text: text.replace("\n", '\ninfo depth 3 {nodes 5}\n{"nps": 1}\nEnter a move:\n'),
    "other output not in UTF-8": lambda text: "café\n".encode("latin-1") + text.encode(),
    "a prefix on each line": lambda text: re.sub(r"(?m)^(?=.)", "12:00:01 DEBUG: ", text),
    "indented": lambda text: re.sub(r"(?m)^[│├─ ]*", "\t  ", text),
    "no line end": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "upper-case keys": lambda text: re.sub(
        r"event|side|alpha|beta|value|move|best|col|val", lambda word: word[0].upper(), text
    ),
    "title-case words": lambda text: re.sub(
        r"(?i)enter|leaf|exit|pruned|max|min|inf", lambda word: word[0].title(), text
    ),
    "bare inf": lambda text: re.sub(r'"(-?inf)"', r"\1", text),
    "bare Infinity": lambda text: re.sub(r'"?(-?)inf"?', r"\1Infinity", text),
    "quoted Infinity": lambda text: text.replace("inf", "Infinity"),
    "numbers as strings": lambda text: re.sub(r": (\d)", r': "\1"', text),
    "floats": lambda text: re.sub(r"(: |val=)(\d+)", r"\1+\2.0", text),
    "typographic minus": lambda text: text.replace("-", "−"),
    "trailing commas": lambda text: text.replace("}\n", ",},\n"),
    "colours": lambda text: re.sub(r"(?m)(\{.*|ENTER|EXIT)", "\x1b[32m\\1\x1b[0m", text),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("clean", [JSON_LINES, TEXT_LOG], ids=["jsonl", "text"])
@pytest.mark.parametrize("form", FORMS)
def test_a_log_as_people_save_it(clean, form):
    assert all_events(read(FORMS[form](clean))) == all_events(read(clean))


@pytest.mark.filterwarnings("ignore::treeviz_traces.errors.TraceWarning")
@pytest.mark.parametrize("clean", [JSON_LINES, TEXT_LOG], ids=["jsonl", "text"])
def test_a_last_line_cut_short_gives_the_lines_before_it(clean):
    for cut in range(clean.index("\n") + 1, len(clean)):
        whole = (
            clean[: cut + 1]
            if clean[cut] == "\n" and clean[cut - 1] in ")}"
            else clean[: clean.rindex("\n", 0, cut) + 1]
        )
        assert all_events(read(clean[:cut])) == all_events(read(whole)), clean[:cut]


def test_a_cut_line_is_told():
    with pytest.warns(TraceWarning, match="line 10: the last line is cut short"):
        assert read(JSON_LINES + '{"event": "ENT').complete


def test_a_cut_gzip_file_is_incomplete():
    with pytest.warns(TraceWarning):
        assert not read(gzip.compress(JSON_LINES.encode() * 500)[:-20]).complete


@pytest.mark.parametrize(
    ("clean", "before", "after", "message"),
    [
        (JSON_LINES, '"a1", "value": 3}', '"a1", "val', "line 3: the line is not one whole JSON object"),
        (JSON_LINES, '"a1", "value": 3', '"a1" "value": 3', "line 3: the line is not JSON"),
        (JSON_LINES, '"a1", "value": 3', '"a1"', 'line 3: this LEAF has no "value"'),
        (JSON_LINES, '"a1", "value": 3', '"a1", "value": "3,5"', "line 3: '3,5' is not a number"),
        (JSON_LINES, '"a1", "value": 3', '"a1", "value": true', 'line 3: "value" must be a number'),
        (JSON_LINES, '"PRUNED"', '"PRUNE"', "line 7: unknown event 'PRUNE'. Did you mean 'PRUNED'"),
        (JSON_LINES, '"event": "PRUNED"', '"evnt": "PRUNED"', 'line 7: .* belongs under "event"'),
        (JSON_LINES, '"a"}\n', '"a"}\n{"event": "EXIT", "value": 1}\n', "line 10: EXIT with no open node"),
        (JSON_LINES, '3}\n{"event": "EXIT"', '3} {"event": "EXIT"', "line 3: the line is not JSON"),
        (JSON_LINES, '"', "'", "line 1: the line is not JSON"),
        (JSON_LINES, JSON_LINES, "no events here", "holds no events"),
        (JSON_LINES, JSON_LINES, '{"trace": {"version": 2}}', "version 2"),
        (TEXT_LOG, "LEAF | col=3 | val=13", "LEAF | col=3 | val=thirteen", "line 3: 'thirteen' is not a number"),
        (TEXT_LOG, "LEAF | col=3", "LAEF | col=3", "line 3: the line is not of the form"),
        (TEXT_LOG, "├── EXIT | col=4 | val=13 (a=-inf, b=13)\n", "", "closes move None, but move 4 is open"),
    ],
)
def test_what_is_wrong_gets_its_line_and_cause(clean, before, after, message):
    with pytest.raises(TraceError, match=message):
        read(clean.replace(before, after))


@pytest.mark.parametrize("value", ["NaN", "null", '"None"', str(2**53 + 1), str(2**70 + 1)])
def test_a_value_that_cannot_be_compared_is_told(value):
    with pytest.warns(TraceWarning, match="line 3: a value is NaN"):
        trace = read(JSON_LINES.replace('"a1", "value": 3', f'"a1", "value": {value}'))
    assert trace.node("a a1").opening.marks


@pytest.mark.parametrize(
    "line", ['{"event": "LEAF", "value": 1, "move": "%s"}' % ("m" * 1001), "x" * 17_000_000], ids=len
)
def test_limits_are_refused(line):
    with pytest.raises(LimitError, match=r"line 1: .* limit"):
        read(line)


def test_negamax_with_every_kind_of_reason():
    lines = [
        {"convention": "negamax"},
        {"event": "ENTER", "alpha": "-inf", "beta": "inf", "search": 1, "hash_move": "e4"},
        {"event": "ENTER", "move": "e4", "alpha": "-inf", "beta": "inf", "reason": "reduced"},
        {"event": "LEAF", "value": 5, "reason": "stand_pat"},
        {"event": "LEAF", "move": "dxe4", "value": 9, "reason": "Table hit", "key": 2**64 - 1},
        {"event": "PRUNED", "move": "a6", "reason": "futility"},
        {"event": "EXIT", "value": 5},
        {"event": "EXIT", "value": -5},
        {"event": "ENTER", "search": 1},
        {"event": "LEAF", "reason": "null-move", "value": -99},
        {"event": "LEAF", "move": "d4", "reason": "left out", "count": 100, "value": -1},
        {"event": "EXIT", "value": 1, "seconds": 0.25},
    ]
    search = read("".join(json.dumps(line) + "\n" for line in lines)).search(0)
    assert (search.move, search.result.seconds, search.totals.nodes, search.totals.passes) == ("d4", 0.25, 106, 2)
    first = search.passes[0]
    assert first.opening.fields == {"hash_move": "e4"}
    assert (first["e4"].value, first["e4"].opening.value, first["e4"].beta) == (-5, 5, inf)
    assert first["e4"].opening.marks == ("reduced", "quiescence")
    assert (first["e4 dxe4"].reason, first["e4 a6"].reason) == ("table hit", "futility")


def test_an_import_keeps_to_a_budget():
    trace = read(JSON_LINES, budget=treeviz.Budget(plies=1))
    assert (trace.steps, trace.totals.nodes) == (4, 5)


@given(st.lists(ragged_trees, min_size=1, max_size=3), st.none() | st.integers(2, 30))
def test_a_trace_survives_json_lines(trees, events):
    trace = recorded(*trees, budget=treeviz.Budget(events=events))
    again = read(written(write_jsonl, trace))
    assert all_events(again) == all_events(trace)
    assert [(s.info, s.totals, s.result) for s in again] == [(s.info, s.totals, s.result) for s in trace]
    assert again.catalogue.sources == trace.catalogue.sources


@given(st.lists(ragged_trees, min_size=1, max_size=3))
def test_a_trace_survives_the_text_log(trees):
    def outline(trace):
        events = [event.in_root_view() for search in trace for event in search.events()]
        return [(e.kind, e.kind == "EXIT" or e.move, e.side, e.value, e.alpha, e.beta, e.bound) for e in events]

    trace = recorded(*trees)
    again = read(written(write_text_log, trace))
    assert outline(again) == outline(trace)
    assert [(s.value, s.move, s.totals) for s in again] == [(s.value, s.move, s.totals) for s in trace]


@given(ragged_trees)
def test_a_trace_survives_copying(tree):
    trace = recorded(tree)
    assert all_events(Selector(search=0).extract(trace)) == all_events(trace)


@given(st.text(min_size=1, max_size=8), st.sampled_from([write_jsonl, write_text_log]))
def test_any_move_name_survives(move, write):
    with treeviz.Recorder() as recorder:
        recorder.enter()
        recorder.exit(recorder.leaf(move, 1))
    assert read(written(write, recorder.trace)).move == move


def test_the_schema_fits_what_we_read_and_write():
    for line in (JSON_LINES + written(write_jsonl, recorded(TEXTBOOK))).splitlines():
        jsonschema.Draft202012Validator(SCHEMA).validate(json.loads(line))
    named = {*SCHEMA["$defs"]["mark"]["enum"], *SCHEMA["$defs"]["outcome"]["enum"]}
    assert named == {*vocabulary.REASON_NAMES, *vocabulary.MARK_NAMES} - {"", "negated"}


_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "inf", "max", "x", "left out"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*SCHEMA["properties"], "totals"]), inner)
    ),
    max_leaves=4,
)


@pytest.mark.filterwarnings("ignore::treeviz_traces.errors.TraceWarning")
@given(st.sampled_from([JSON_LINES, TEXT_LOG]), st.data())
def test_a_mangled_log_gives_a_trace_or_one_clear_error(clean, data):
    start = data.draw(st.integers(0, len(clean)))
    junk = data.draw(st.text('{}[]"|=(),:\n\\-e9 aX', max_size=4))
    text = clean[:start] + junk + clean[start + data.draw(st.integers(0, 60)) :]
    key, field = data.draw(st.sampled_from(sorted(SCHEMA["properties"]))), data.draw(_json)
    text = text.replace("}", f', "{key}": {json.dumps(field)}}}', data.draw(st.integers(0, 9)))
    with contextlib.suppress(treeviz.TreevizError):
        trace = read(text)
        assert all_events(read(written(write_jsonl, trace)), fields=0) == all_events(trace, fields=0)


@pytest.mark.parametrize("typed", ["3 3 4", "3,3,4", " 3, 3,  4, ", "[3, 3, 4]", "3 > 3 > 4", [3, 3, 4]])
def test_moves_with_spaces_or_commas(typed):
    assert parse_moves(typed) == ["3", "3", "4"]


def test_moves_that_hold_spaces_or_commas():
    moves = ["(0, 1)", "take two", "20-00", "a,b"]
    assert parse_moves(format_moves(moves)) == moves
