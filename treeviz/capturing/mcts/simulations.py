"""Cuts the raw facts of one search into simulations, each a path from the root."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import isnan, nan
from statistics import mean
from typing import NamedTuple

from treeviz.capturing.mcts.messages import Place, Plan, Store

_SAMPLE_FACTS = 30_000
_MOST_REPEATS = 2  # of a node's count in one simulation, on average: a fault may count it twice
_MOST_CHANGES = 100_000
_LEAST_SIMULATIONS = 3  # in a search
_IN_ORDER = 0.9


@dataclass(eq=False, slots=True)
class Node:
    """`stored` is the program's total or, if it keeps means, its mean."""

    fields: dict[str, object] = field(default_factory=dict)
    parent: "Node | None" = None
    holder: "Node | None" = None
    gap_above: "tuple[Node, Node] | None" = None  # its grandparent, and the parent that an update may pass over
    key: str | None = None
    index: int = 0
    visits: float = nan
    stored: float = 0.0


class Change(NamedTuple):
    store: Store
    node: Node
    before: float | None  # None where `after` is an amount to add
    after: float
    reward: float


@dataclass(slots=True)
class Step:
    """What one simulation did to one node, in the node's own numbers. `place` is None if it did nothing."""

    node: Node
    visits_before: float
    visits: float
    total_before: float
    total: float
    reward: float = 0.0
    place: Place | None = None

    @property
    def result(self) -> float:
        """The reward for one visit, where a simulation makes several rollouts."""
        gain = self.visits - self.visits_before
        return self.reward / gain if gain > 1 else self.reward


class Simulation(NamedTuple):
    steps: list[Step]
    starts_search: bool


class Segmenter:
    """The facts are changes, and the numbers of scopes as they begin. A sample shows which scope is a simulation."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._facts: list[Change | int] = []
        self._scope: int | None = None
        self._outer_scopes: set[int] = set()
        self._direction = 0  # of the updates: 1 from the root, -1 from the leaf, 0 in no order
        self._has_root = True
        self._top: Node | None = None
        self._is_new_search = True
        self._counts_every_node = False  # of the last simulation

    def add(self, fact: Change | int) -> Iterator[Simulation]:
        if self._scope is None:
            self._facts.append(fact)
            if len(self._facts) >= _SAMPLE_FACTS:
                yield from self._replay_sample()
        elif isinstance(fact, Change):
            self._facts.append(fact)
            if len(self._facts) > _MOST_CHANGES:  # another loop now runs the simulations
                self._facts, self._scope = [], None
        elif fact == self._scope or fact in self._outer_scopes:
            yield from self._close()
            self._is_new_search = self._is_new_search or fact != self._scope

    def finish(self) -> Iterator[Simulation]:
        if self._scope is None:
            yield from self._replay_sample()
        if self._scope is not None:
            # The program may have been stopped halfway through its last update.
            top, counted = self._top, self._counts_every_node
            yield from (
                last for last in self._close() if last.steps[0].node is top and self._counts_every_node >= counted
            )
        self._is_new_search = True

    def _replay_sample(self) -> Iterator[Simulation]:
        facts, self._facts = self._facts, []
        cuts = {scope: _cut(facts, scope) for scope in dict.fromkeys(f for f in facts if isinstance(f, int))}
        cuts = {scope: runs for scope, runs in cuts.items() if runs}
        fitting = [scope for scope, runs in cuts.items() if mean(map(_repeats, runs)) <= _MOST_REPEATS]
        if not fitting:
            return
        self._scope = min(fitting, key=lambda scope: len(cuts[scope]))
        runs = cuts[self._scope]
        self._outer_scopes = {scope for scope in cuts if _LEAST_SIMULATIONS * len(cuts[scope]) <= len(runs)}
        if self._plan.has_virtual_loss:  # its batches would look like searches
            self._outer_scopes = {scope for scope in self._outer_scopes if len(cuts[scope]) == 1}
        self._learn_order(runs)
        for fact in facts:
            yield from self.add(fact)

    def _learn_order(self, runs: list[list[Change]]) -> None:
        """A node that is new is the path's last. A root that is counted is never returned to."""
        known: set[Node] = set()
        ends = Counter[int]()
        for run in runs:
            nodes = _in_order_of_update(run)
            if len(nodes) > 1 and len(fresh := set(nodes) - known) == 1:
                ends[1 if nodes[-1] in fresh else -1 if nodes[0] in fresh else 0] += 1
            known.update(nodes)
        self._direction = next((end for end in (-1, 1) if ends[end] >= _IN_ORDER * ends.total()), 0)
        tops = [_with_ancestors(self._ordered(run))[0] for run in runs]
        left = [top for top, following in pairwise(tops) if top is not following]
        self._has_root = len(left) - len(set(left)) < 2

    def _ordered(self, run: list[Change]) -> list[Node]:
        nodes = _in_order_of_update(run)
        if self._direction:
            return nodes[:: self._direction]
        counts = {change.node: change.after for change in run if change.store.is_count}
        return sorted(nodes, key=lambda node: -counts.get(node, 0))

    def _close(self) -> Iterator[Simulation]:
        run, self._facts = [fact for fact in self._facts if isinstance(fact, Change)], []
        if not run:
            return
        nodes = _with_gaps_filled(_with_ancestors(self._ordered(run)))
        if not self._has_root:
            nodes.insert(0, Node() if self._is_new_search or self._top is None else self._top)
        starts_search = self._is_new_search or nodes[0] is not self._top
        self._top, self._is_new_search = nodes[0], False
        changes: dict[Node, list[Change]] = {node: [] for node in nodes}
        for change in run:
            changes[change.node].append(change)
        steps = [self._step(node, changes[node]) for node in nodes]
        self._counts_every_node = not any(step.visits == step.visits_before for step in steps)
        yield Simulation(steps, starts_search)

    def _step(self, node: Node, changes: list[Change]) -> Step:
        counts = [change for change in changes if change.store.is_count]
        totals = [change for change in changes if not change.store.is_count]
        if self._plan.has_virtual_loss and changes:
            return _step_under_virtual_loss(node, counts, totals)
        if isnan(node.visits) and isinstance(first := node.fields.get(self._plan.visits), int | float):
            node.visits = first
        visits_before = _number(counts[0].before) if counts else node.visits
        stored_before = _number(totals[0].before) if totals and totals[0].before is not None else node.stored
        # Sums of differences, since another thread may have changed the node in between.
        node.visits = visits_before + _gain(counts)
        node.stored = stored_before + _gain(totals)
        step = Step(node, visits_before, node.visits, stored_before, node.stored)
        if self._plan.keeps_means:
            step.total_before, step.total = stored_before * visits_before, node.stored * node.visits
        step.reward = totals[-1].after if totals and totals[-1].store.replaces else step.total - step.total_before
        if totals and not isnan(given := totals[-1].reward):
            # The statement may turn the reward as it takes it in.
            step.reward = in_nearest_view(given, step.reward)
        if changes:
            store = (totals or counts)[-1].store
            # A helper that ran twice did as it was told.
            step.place = store.handover if len(counts) > 1 else store.place
        return step


def in_nearest_view(reward: float, gain: float) -> float:
    """The reward for whichever player brings it nearest to what a total gained."""
    return min((reward, -reward, 1 - reward), key=lambda turned: abs(turned - gain))


def _step_under_virtual_loss(node: Node, counts: list[Change], totals: list[Change]) -> Step:
    """The program's numbers hold other simulations' losses, so the node's are added up afresh."""
    losses_taken_back = 1 - _gain(counts) if counts else 0
    reward = _gain(totals) - losses_taken_back
    visits, total = _number(node.visits), node.stored
    node.visits, node.stored = visits + 1, total + reward
    return Step(node, visits, node.visits, total, node.stored, reward, (totals or counts)[-1].store.place)


def _gain(changes: list[Change]) -> float:
    return sum(change.after - _number(change.before) for change in changes)


def _number(before: float | None) -> float:
    return 0.0 if before is None or isnan(before) else before


def _cut(facts: list[Change | int], scope: int) -> list[list[Change]]:
    runs: list[list[Change]] = [[]]
    for fact in facts:
        if isinstance(fact, Change):
            runs[-1].append(fact)
        elif fact == scope and runs[-1]:
            runs.append([])
    return [run for run in runs if run]


def _repeats(run: list[Change]) -> int:
    rises = Counter(change.node for change in run if change.store.is_count)
    return max(rises.values(), default=0)


def _in_order_of_update(run: list[Change]) -> list[Node]:
    """By each node's last count, since a fault may count the leaf early too."""
    counted = list(dict.fromkeys(change.node for change in reversed(run) if change.store.is_count))
    changed = list(dict.fromkeys(change.node for change in run))
    return counted[::-1] if len(counted) == len(changed) else changed


def _with_gaps_filled(nodes: list[Node]) -> list[Node]:
    path = nodes[:1]
    for upper, lower in pairwise(nodes):
        if lower.gap_above and lower.gap_above[0] is upper and lower.gap_above[1] not in nodes:
            path.append(lower.gap_above[1])
        else:
            lower.gap_above = None  # a transposition may yet make it the upper one's child
        path.append(lower)
    return path


def _with_ancestors(nodes: list[Node]) -> list[Node]:
    """Where parent links lead through all the changed nodes, they give the path, with any that were passed over."""
    for deepest in (nodes[-1], nodes[0]):
        line = [deepest]
        while (parent := line[-1].parent) is not None:
            line.append(parent)
        if set(nodes) <= set(line):
            return line[::-1]
    return nodes
