"""Another author's engine: it shares no code with ours, and prints JSON Lines. Any technique or fault can be on."""

import json
from dataclasses import dataclass, field
from math import inf
from random import Random

WIN = 1000


@dataclass(frozen=True)
class Position:
    """A random game. Moves commute, so positions recur; `score` is for the side to move."""

    seed: int
    played: tuple = ()
    turn: int = 1

    def dice(self, purpose):
        return Random(f"{self.seed} {self.played} {purpose}")

    def moves(self):
        if len(self.played) > 2 and self.dice("over").random() < 0.06:
            return []
        moves = list("abcde")[: self.dice("width").randint(2, 5)]
        self.dice("order").shuffle(moves)
        return moves

    def captures(self):
        return [move for move in self.moves() if len(self.played) < 9 and self.dice(move).random() < 0.25]

    def score(self):
        drift = sum(Random(f"{self.seed} {move}").randint(-6, 6) for move in self.played)
        return self.turn * (drift + self.dice("score").randint(-5, 5))

    def after(self, move):
        return Position(self.seed, tuple(sorted((*self.played, f"{self.turn}{move}"))), -self.turn)


@dataclass
class Engine:
    techniques: frozenset = frozenset()
    fault: str = ""
    lines: list = field(default_factory=list)
    table: dict = field(default_factory=dict)

    def uses(self, technique):
        return technique in self.techniques

    def say(self, event, turn, reason=None, **facts):
        if turn < 0 and not self.uses("negamax"):
            facts["alpha"], facts["beta"] = facts.get("beta"), facts.get("alpha")
            facts |= {name: -facts[name] for name in ("alpha", "beta", "value") if facts.get(name) is not None}
        if self.uses("reasons") or reason == "table hit":
            facts["reason"] = reason
        facts = {name: str(fact) if fact in (inf, -inf) else fact for name, fact in facts.items() if fact is not None}
        self.lines.append(json.dumps({"event": event, **facts}))

    def play(self, seed, depth):
        """Return the root's value and move."""
        if self.uses("negamax"):
            self.lines.append('{"convention": "negamax"}')
        edge = 32000 if self.uses("finite") else inf
        for limit in range(1 if self.uses("deepening") else depth, depth + 1):
            answer = self.search(Position(seed), None, limit, -edge, edge)
        return answer

    def search(self, position, move, depth, alpha, beta, why=None):
        turn, moves = position.turn, position.moves()
        is_leaf = not moves or (depth <= 0 and not self.uses("quiescence"))
        value = position.score() if moves else -WIN
        if is_leaf and self.uses("bare leaves"):
            self.say("LEAF", turn, why, move=move, value=value)
            return value, None
        key = f"{position.played} {turn}" if self.uses("table") else None
        shown_depth = depth if self.uses("depths") or self.uses("table") else None
        self.say("ENTER", turn, why, move=move, alpha=alpha, beta=beta, depth=shown_depth, key=key)
        best, reason = None, None
        if not is_leaf:
            value, best, reason = self.probe(position, move, depth, alpha, beta)
        self.say("EXIT", turn, reason, value=value, best=best)
        return value, best

    def probe(self, position, move, depth, alpha, beta):
        if not self.uses("table"):
            return self.expand(position, move, depth, alpha, beta)
        if move and position in self.table:
            stored_depth, lower, upper, value = self.table[position]
            if stored_depth >= depth or self.fault == "shallow hit":
                if lower >= beta or upper <= alpha or lower == upper or self.fault == "bound as exact":
                    return value, None, "table hit"
                if self.uses("narrowing"):
                    alpha, beta = max(alpha, lower), min(beta, upper)
        value, best, reason = self.expand(position, move, depth, alpha, beta)
        self.table[position] = (depth, value if value > alpha else -inf, value if value < beta else inf, value)
        return value, best, reason

    def is_cut(self, value, alpha, beta):
        if self.fault == "wrong end":
            return value >= beta or value >= alpha > -32000
        return self.fault != "no cutoff" and (value > beta if self.uses("strict") else value >= beta)

    def expand(self, position, arrival, depth, alpha, beta):
        turn, moves, given = position.turn, position.moves(), alpha
        value, best = 0 if self.fault == "start at zero" else -inf, None
        if depth <= 0:
            value, moves = position.score(), position.captures()
            if value >= beta or not moves:
                return self.clamp(value, given, beta), None, "stand-pat"
            alpha = max(alpha, value)
        elif self.uses("null move") and arrival not in (None, "null") and depth >= 3 and abs(beta) < WIN:
            passed = Position(position.seed, position.played, -turn)
            if -self.search(passed, "null", depth - 3, -beta, 1 - beta, "null move")[0] >= beta:
                return beta, None, "null move"
        for place, move in enumerate(moves):
            is_quiet = place > 0 and move not in position.captures()
            if self.uses("futility") and depth == 1 and is_quiet and position.score() + 3 <= alpha:
                self.say("PRUNED", turn, "futility", move=move)
                continue
            score = self.child(position, move, place, depth, alpha, beta)
            if score > value or (self.fault == "last wins" and score == value):
                value, best = score, move
            best = move if self.fault == "last move" else best
            if self.is_cut(value, given, beta):
                for skipped in moves[place + 1 :]:
                    self.say("PRUNED", turn, move=skipped)
                break
            alpha = alpha if self.fault == "not narrowed" else max(alpha, value)
        if self.uses("discount"):
            value = value * 0.9
        elif self.uses("win distance") and 900 < abs(value) < inf:
            value -= 1 if value > 0 else -1
        return self.clamp(value, given, beta), best, "stand-pat" if depth <= 0 and best is None else None

    def child(self, position, move, place, depth, alpha, beta):
        child = position.after(move)
        if self.fault == "not exchanged":
            return -self.search(child, move, depth - 1, -alpha, -beta)[0]
        if self.fault == "not negated":
            return self.search(child, move, depth - 1, -beta, -alpha)[0]
        why = "quiescence" if depth <= 1 and self.uses("quiescence") else None
        if self.uses("reductions") and place >= 2 and depth >= 3 and alpha > -inf:
            score = -self.search(child, move, depth - 2, -alpha - 1, -alpha, "reduced")[0]
            if score <= alpha:
                return score
            why = "re-search"
        elif self.uses("pvs") and place and -inf < alpha < beta:
            score = -self.search(child, move, depth - 1, -alpha - 1, -alpha, why or "scout")[0]
            if not alpha < score < beta or self.fault == "no re-search":
                return score
            why = why or "re-search"
        return -self.search(child, move, depth - 1, -beta, -alpha, why)[0]

    def clamp(self, value, alpha, beta):
        return max(alpha, min(beta, value)) if self.uses("fail-hard") else value


def log(folder, seed, depth, techniques=(), fault=""):
    engine = Engine(frozenset(techniques), fault)
    engine.play(seed, depth)
    path = folder / "engine.jsonl"
    path.write_text("\n".join(engine.lines) + "\n")
    return path
