"""Writes one search's simulations as events."""

from collections import Counter
from itertools import pairwise
from math import isnan

from treeviz.capturing.mcts.blame import site_and_remark
from treeviz.capturing.mcts.messages import Plan
from treeviz.capturing.mcts.roles import Roles
from treeviz.capturing.mcts.simulations import Node, Step, in_nearest_view
from treeviz.capturing.mcts.views import Views
from treeviz_traces import vocabulary as codes
from treeviz_traces.records import Result
from treeviz_traces.vocabulary import UNKNOWN, UNKNOWN_DEPTH, UNKNOWN_MOVE
from treeviz_traces.writer import EventWriter

_LEAST_TO_JUDGE = 10  # simulations


class SearchWriter:
    """It is made from the first simulations, which settle the roles and views for all."""

    def __init__(self, writer: EventWriter, plan: Plan, sample: list[list[Step]]) -> None:
        self._writer, self._plan = writer, plan
        self._played = _moves_already_played(sample)
        paths = [path[self._played :] for path in sample]
        self.roles = Roles(plan, paths)
        self._views = Views(plan, self.roles, paths)
        is_root_counted = any(path[0].visits != path[0].visits_before and path[0].place for path in paths)
        self._shows_root = is_root_counted or (plan.reads_parent_count and len(paths) >= _LEAST_TO_JUDGE)
        self._skips_ancestors = _adds_only_to_leaves(paths)
        self._root_visits = Counter[str]()
        self._root_totals: dict[str, float] = {}
        self._keys: dict[Node, int] = {}
        for file, lines in plan.sources.items():
            writer.add_source(file, lines)
        writer.begin_search(self._info())
        for path in sample:
            self.write(path)

    def write(self, whole_path: list[Step]) -> None:
        path = whole_path[self._played :]
        if not path:
            return
        writer, sides, views = self._writer, self._views.sides(path), self._views.views(path)
        names = [self.roles.move_name(parent.node, child.node) for parent, child in pairwise(path)]
        moves = [UNKNOWN_MOVE, *map(writer.label, names)]
        # A LEAF gives only the visits after, so a last node that was not counted as its parent was gets two events.
        gains = [step.visits - step.visits_before for step in path[-2:]]
        inner = len(path) if len(gains) == 2 and 0 < gains[0] != gains[1] else len(path) - 1
        for ply, step in enumerate(path):
            side = codes.MAX if sides[ply] > 0 else codes.MIN
            marks = codes.NEGATED if views[ply] < 0 else 0
            self._write_place(path, ply)
            if ply < inner:
                writer.set_site(writer.site(*self._plan.selection))
                self._write_visits(ply, step.visits_before, step.total_before)
                writer.enter(moves[ply], side, UNKNOWN, UNKNOWN, UNKNOWN_DEPTH, marks, UNKNOWN)
            else:
                reward, odd = self._write_outcome(path, ply)
                writer.leaf(moves[ply], side, reward, UNKNOWN, UNKNOWN, UNKNOWN_DEPTH, 0, codes.NO_REASON, marks | odd)
        for ply in reversed(range(inner)):
            reward, odd = self._write_outcome(path, ply)
            writer.exit(UNKNOWN_MOVE, reward, UNKNOWN, UNKNOWN, codes.NO_BOUND, codes.NO_REASON, odd)
        if names and not isnan(path[1].visits):
            self._root_visits[names[0]] = round(path[1].visits)
            self._root_totals[names[0]] = views[1] * path[1].total

    def close(self) -> None:
        """The move is the most visited: which one the program went on to play is not seen."""
        move = max(self._root_visits, key=self._root_visits.__getitem__, default=None)
        has_value = move is not None and self._plan.total and self._root_visits[move]
        value = self._root_totals[move] / self._root_visits[move] if move is not None and has_value else None
        self._writer.end_search(Result(value, move))

    def _info(self) -> dict[str, object]:
        plan, views = self._plan, self._views
        site, remark = site_and_remark(plan, views, self.roles.has_extra_turns)
        gaps = [gap for gap in (views.doubt, views.caveat) if gap and plan.total]
        gaps += [] if plan.total else ["no single total was found beside the visits, so rewards were not recorded"]
        gaps += (
            ["under virtual losses, visits and totals are added up afresh, so the program's own are not checked"]
            if plan.has_virtual_loss
            else []
        )
        return {
            "kind": "mcts",
            "function": plan.update[2],
            "roles": self.named_roles(),
            "keeps_means": plan.keeps_means,
            "result_site": list(site),
            "not_recorded": gaps,
            "shares_nodes": self.roles.shares_nodes,
            "perspective_remark": remark,
            "views_unknown": bool(views.doubt),
        }

    def named_roles(self) -> dict[str, str]:
        plan, roles = self._plan, self.roles
        named = {"visits": plan.visits, "mean" if plan.keeps_means else "total": plan.total}
        named |= {
            "move": "" if roles.move == roles.position else roles.move,
            "position": roles.position,
            "prior": roles.prior,
            "player": roles.turn,
        }
        return {role: name for role, name in named.items() if name}

    def _write_place(self, path: list[Step], ply: int) -> None:
        node = path[ply].node
        if self.roles.prior and ply:
            self._writer.set_selection(self.roles.prior_of(node), UNKNOWN)
        if self.roles.shares_nodes:
            self._writer.set_key(self._keys.setdefault(node, len(self._keys) + 1))
        if position := self.roles.position_at(path, ply):
            self._writer.set_text(position)

    def _write_visits(self, ply: int, visits: float, total: float) -> None:
        if not isnan(visits) and (ply or self._shows_root):
            self._writer.set_visits(round(visits), total if self._plan.total else UNKNOWN)

    def _write_outcome(self, path: list[Step], ply: int) -> tuple[float, int]:
        """Return the node's reward, and a mark if that is no number."""
        step, plan = path[ply], self._plan
        is_misled = self._skips_ancestors or plan.feeds_total_back  # the fault is in what the store is handed
        self._writer.set_site(self._writer.site(*(step.place if step.place and not is_misled else plan.handover)))
        self._write_visits(ply, step.visits, step.total)
        if not plan.total or not (step.place or ply):
            return UNKNOWN, 0
        if isnan(step.reward) and not isnan(step.visits):
            return UNKNOWN, codes.NOT_A_NUMBER
        if plan.feeds_total_back and step.place:
            return in_nearest_view(path[-1].reward, step.reward), 0
        return path[-1].reward if self._skips_ancestors else step.reward, 0


def _moves_already_played(paths: list[list[Step]]) -> int:
    """A kept subtree may still hang under the old root. The new root is where the simulations part."""
    first, played = paths[0], 0
    if len(paths) >= _LEAST_TO_JUDGE and first[0].visits_before >= _LEAST_TO_JUDGE and first[-1].node.parent:
        while all(len(path) > played + 1 and path[played + 1].node is first[played + 1].node for path in paths):
            played += 1
    return played


def _adds_only_to_leaves(paths: list[list[Step]]) -> bool:
    deep = [path for path in paths if len(path) > 2 and path[-1].reward]
    return len(deep) >= _LEAST_TO_JUDGE and not any(step.reward for path in paths for step in path[1:-1])
