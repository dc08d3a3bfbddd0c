"""The command lines that do what the API or the app just did."""

import shlex

from treeviz.arena.entries import DEFAULT_TIMEOUT
from treeviz.arena.match_file import Plan
from treeviz.arena.rules import Entrant, Rules
from treeviz.reporting.wording import number


def as_typed(entrant: Entrant) -> str:
    return entrant.spec if entrant.name == entrant.spec else f"{entrant.name}={entrant.spec}"


def match_command(rules: Rules, plan: Plan) -> str:
    words = ["treeviz", "match", rules.game, *map(as_typed, rules.entrants)]
    words += ["--games", str(plan.rounds), "--opening-plies", str(rules.opening_plies)]
    words += ["--seed", str(rules.seed)] if rules.seed else []
    words += ["--self-play"] if rules.self_play else []
    words += ["--timeout", number(rules.timeout)] if rules.timeout != DEFAULT_TIMEOUT else []
    if test := plan.sprt:
        words.append(f"--sprt={','.join(map(number, (test.elo0, test.elo1, test.alpha, test.beta)))}")
    return shlex.join(words)
