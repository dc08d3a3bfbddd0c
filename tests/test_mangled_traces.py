"""Whatever a log says, each command that reads it gives a result or one clear error."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeviz_traces import vocabulary

numbers = st.sampled_from([0, 1, -1, 3, 0.5, "inf", "-inf", None, 2**60, 1e308])
names = st.sampled_from(["a", "b", "0", "1", "", "<b>[red]", "a b"])
anything = st.one_of(numbers, names, st.booleans(), st.lists(names | numbers, max_size=3), st.just({"a": 1}))
INFO_KEYS = (
    "agent evaluation position board tree moves path win strict roles function result_site adjusts_by exploration"
)
infos = st.fixed_dictionaries(
    {},
    optional={
        "kind": st.just("mcts"),
        "game": st.sampled_from(["tictactoe", "kalah", "[[1,2],[3]]", "chess", "bot.py:Game", 5]),
        "selection": st.sampled_from(["uct", "puct"]),
        **dict.fromkeys(INFO_KEYS.split(), anything),
    },
)
details = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["move", "best", "position"], names),
        **dict.fromkeys(["alpha", "beta", "total", "prior", "score"], numbers),
        **dict.fromkeys(["depth", "key", "count", "line", "sign"], st.integers(-1, 3)),
        "side": st.sampled_from(vocabulary.SIDE_NAMES),
        "bound": st.sampled_from(vocabulary.BOUND_NAMES[1:]),
        "reason": st.sampled_from(vocabulary.REASON_NAMES[1:] + vocabulary.MARK_NAMES[1:]),
    },
)


def event(kind):
    value = st.just({}) if kind in ("ENTER", "PRUNED") else st.fixed_dictionaries({"value": numbers})
    return st.builds(lambda *parts: [{"event": kind} | parts[0] | parts[1]], details, value)


def node(children):
    return st.builds(
        lambda opening, inside, closing: [*opening, *(line for child in inside for line in child), *closing],
        event("ENTER"),
        st.lists(children | event("PRUNED"), max_size=3),
        event("EXIT"),
    )


roots = st.lists(node(st.recursive(event("LEAF"), node, max_leaves=6)), min_size=1, max_size=3)


@st.composite
def logs(draw):
    header = [{"convention": draw(st.sampled_from(["minimax", "negamax"]))}, {"search": draw(infos)}]
    lines = header + [line for root in draw(roots) for line in root]
    return "".join(json.dumps(line) + "\n" for line in lines[: len(lines) - draw(st.sampled_from([0, 0, 1, 2]))])


@pytest.mark.filterwarnings("ignore::treeviz_traces.errors.TraceWarning")
@given(logs(), logs(), st.sampled_from(["svg", "dot", "tex", "html", "csv", "graphml", "txt", "jsonl", "tvz"]))
def test_each_command_answers_or_refuses(cli, tmp_path, first, second, ending):
    one, other = tmp_path / "one.log", tmp_path / "other.log"
    one.write_text(first)
    other.write_text(second)
    for command in (
        ["stats", one],
        ["check", one],
        ["compare", one, other],
        ["export", one, tmp_path / f"out.{ending}"],
    ):
        for form in ([], ["--json"]):
            outcome = cli(*command, *form)
            assert outcome.status in (0, 1, 2, 3)
            if outcome.status == 2:
                assert outcome.err.splitlines()[-1].startswith("treeviz: ")
            elif form:
                assert json.loads(outcome.out, parse_constant=pytest.fail)
