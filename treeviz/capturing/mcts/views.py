"""Works out who moves at each node, and in whose view its total is.

How a reward changes along a path shows how the nodes' views relate. Which of the two views is the root player's is
shown by what that player selects or, better, by the moves that end the game: making one is not always a loss. An
update that credits a named player shows it too.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from math import isclose, isnan
from typing import NamedTuple, TypeAlias

from treeviz.capturing.mcts.messages import Plan
from treeviz.capturing.mcts.roles import Roles
from treeviz.capturing.mcts.simulations import Node, Step
from treeviz.checker.tree import Tree

Signs: TypeAlias = list[int]  # for each node of a path: 1 for the root's player, -1 for the opponent

_NEARLY_ALL = 0.97
_ROUNDING = 1e-6
_LEAST_INNER_NODES = 20
_LEAST_ENDINGS = 3
_LEAST_ENDINGS_OF_ONE_SIDE = 6
_LEAST_ESTIMATES = 30
_MOST_MOVES = 0.75


class _Ending(NamedTuple):
    """A move that ends the game with its mover's best reward (1) or worst (-1). If it `is_chosen`, another did not."""

    mover: int
    outcome: int
    ply: int
    is_chosen: bool


def _alternating(sides: Signs) -> Signs:
    return [1 if ply % 2 else -1 for ply in range(len(sides))]


def _constant(sides: Signs) -> Signs:
    return [1] * len(sides)


def _for_last_mover(sides: Signs) -> Signs:
    return [-1, *sides[:-1]]


def _for_next_mover(sides: Signs) -> Signs:
    return sides


class Views:
    """`doubt` says why the perspective cannot be judged, if so."""

    def __init__(self, plan: Plan, roles: Roles, paths: list[list[Step]]) -> None:
        self._roles, self._paths = roles, paths
        self._follows_turn_field = roles.has_extra_turns
        self._first_player = self._find_first_player()
        self._is_solitaire = False
        self._orientation = self._root_view = 1
        self.doubt = ""
        self.is_reversed = False
        self.assumes_last_move_can_win = False
        self.caveat = ""  # what was left open, though the sides were judged against each other

        scheme = self._find_scheme()
        self._scheme: Callable[[Signs], Signs] = scheme or _alternating
        self.has_one_view = scheme is _constant
        if scheme is None:
            self._follows_turn_field = False
            self.doubt = "how rewards change along a path fits no game of two players, so perspective was not judged"
        leanings = self._leanings()
        self._orientation = -1 if leanings[1] < 0 else 1
        self._has_selected = leanings[1] != 0
        endings = self._endings() if scheme else []
        has_opponent = bool(roles.turn) or leanings[-1] * self._orientation > 0 or self._has_opponent(plan, endings)
        if scheme is _constant and not has_opponent:
            self._is_solitaire = True
            self.doubt = "nothing shows an opponent, so the game was taken to have one player"
        elif scheme and self._is_upside_down(plan, endings):
            self._orientation, self.is_reversed = -self._orientation, True
        elif not (self.has_one_view or roles.has_extra_turns or plan.credit) and _are_one_sided(endings):
            self.caveat = (
                "one player won every game that ended in the tree, whoever ended it: either the position is one-sided, "
                "or the reward does not start in the view of the leaf's own player, and the trace cannot tell which"
            )
        self._root_view = self._find_root_view()

    def sides(self, path: list[Step]) -> Signs:
        if self._is_solitaire:
            return [1] * len(path)
        if not self._follows_turn_field:
            return [-1 if ply % 2 else 1 for ply in range(len(path))]
        sides = [1 if step.node.fields.get(self._roles.turn) == self._first_player else -1 for step in path[1:]]
        return [*sides, -sides[-1] if sides else 1] if self._roles.turn_is_last_mover else [1, *sides]

    def views(self, path: list[Step]) -> Signs:
        below = self._scheme(self.sides(path))[1:]
        return [self._root_view, *(view * self._orientation for view in below)]

    def _find_first_player(self) -> object:
        turn, root = self._roles.turn, self._paths[0][0].node
        replies = Counter(node.fields.get(turn) for node in {path[1].node for path in self._paths if len(path) > 1})
        players = {step.node.fields.get(turn) for path in self._paths for step in path[1:]}
        if not self._follows_turn_field:
            return None
        if self._roles.turn_is_last_mover:
            return next(iter(replies))
        return root.fields[turn] if root.fields.get(turn) in players else min(players, key=replies.__getitem__)

    def _find_scheme(self) -> Callable[[Signs], Signs] | None:
        """The root is left out: many programs keep a total there that nothing reads."""
        schemes = (_for_last_mover, _for_next_mover, _alternating, _constant)
        fits, pairs = Counter[int](), 0
        for path in self._paths:
            sides = self.sides(path)
            views = [scheme(sides) for scheme in schemes]
            for ply in range(2, len(path)):
                if relation := _relation(path[ply - 1].result, path[ply].result):
                    pairs += 1
                    fits.update(place for place, view in enumerate(views) if view[ply - 1] * view[ply] == relation)
        return next((scheme for place, scheme in enumerate(schemes) if fits[place] >= _NEARLY_ALL * pairs), None)

    def _find_root_view(self) -> int:
        votes = sum(_relation(path[0].result, path[1].result) * self.views(path)[1] for path in self._paths if path[1:])
        return -1 if votes < 0 else 1

    def _leanings(self) -> Counter[int]:
        """For each side: by how many selections it prefers high means to low ones, turned to the side's own view."""
        tree, codes, leanings = Tree(), dict[Node, int](), Counter[int]()
        for path in self._paths:
            sides, views, branches = self.sides(path), self.views(path), [0]
            for ply, step in enumerate(path[1:], 1):
                code = codes.setdefault(step.node, len(codes) + 1)
                branches.append(tree.child(branches[-1], code, code))
                leanings[sides[ply - 1]] += tree.leaning(branches[-2], branches[-1], float(sides[ply - 1]))
            for step, view, branch in list(zip(path, views, branches, strict=True))[1:]:
                if not isnan(step.visits):
                    tree.update(branch, round(step.visits), view * step.total, self._roles.prior_of(step.node))
        return leanings

    def _endings(self) -> list[_Ending]:
        rewards = [step.result for path in self._paths for step in path[1:] if not isnan(step.result)]
        low, high = min(rewards, default=0.0), max(rewards, default=0.0)
        has_choice = {step.node for path in self._paths for step in path[:-2]}
        endings = []
        for path in self._terminal_paths() if low < high else ():
            mover, reward = self.sides(path)[-2], path[-1].result
            if extreme := 1 if _equal(reward, high) else -1 if _equal(reward, low) else 0:
                outcome = extreme * mover * self.views(path)[-1]
                endings.append(_Ending(mover, outcome, len(path), path[-2].node in has_choice))
        return endings

    def _terminal_paths(self) -> Iterator[list[Step]]:
        """A game has ended where simulations stop more often than at any node that went on to get children."""
        stops: dict[Node, list[list[Step]]] = defaultdict(list)
        inner = {step.node for path in self._paths for step in path[:-1]}
        for path in self._paths:
            stops[path[-1].node].append(path)
        patience = max((len(stops[node]) for node in inner if node in stops), default=1)
        # A search that plays to lose avoids such nodes, but they may show at birth: an empty list of moves, or a flag.
        flags = {
            (name, value) for node in stops for name, value in node.fields.items() if value is True or value == "[]"
        }
        flags -= {pair for node in inner for pair in node.fields.items()} if len(inner) >= _LEAST_INNER_NODES else flags
        for node, paths in stops.items():
            has_ended = len(paths) > patience or any(node.fields.get(name) == value for name, value in flags)
            is_constant = all(_equal(path[-1].result, paths[0][-1].result) for path in paths)
            if node not in inner and has_ended and is_constant and len(paths[0]) > 1:
                yield paths[0]

    def _is_upside_down(self, plan: Plan, endings: list[_Ending]) -> bool:
        """Whether the totals that selection takes for a mover's own are really the opponent's."""
        if self._roles.has_extra_turns:
            return self._agreement_with_credit(plan) < 0
        if any(end.outcome > 0 for end in endings):
            return False
        agreement = self._agreement_with_credit(plan)
        if agreement < 0:
            return True
        if not _are_enough_losses(endings):
            return False
        if agreement > 0 or plan.last_move_loses:
            self.caveat = "every move that ended the game lost it, which was taken to be the game's rule"
            return False
        self.assumes_last_move_can_win = True
        return True

    def _agreement_with_credit(self, plan: Plan) -> int:
        """1 if selection takes a total for the player whom the update credits, -1 if for the other, 0 if unknown."""
        if self._has_selected and self.has_one_view and plan.adds_winner:
            return self._agreement_with_winner()
        if plan.credit is None or self.has_one_view or not self._has_selected:
            return 0
        credited = self._roles.mover_in(plan.credit.field) * (-1 if plan.credit.is_opponent else 1)
        agreement = credited * self.views(max(self._paths, key=len))[1]
        # The source does not say whose view an estimate was in to begin with.
        is_borne_out = not plan.credit.is_estimate or (agreement < 0 and self._moves_hurt_their_movers())
        return agreement if is_borne_out else 0

    def _moves_hurt_their_movers(self) -> bool:
        """Whether a position's first estimate is mostly worse for whoever moved into it than its parent's was."""
        estimates: dict[Node, float] = {}
        gains = []
        for path in self._paths:
            if len(path) > 1 and path[-1].node not in estimates:
                estimates[path[-1].node] = estimate = path[-1].result * self.views(path)[-1]
                if path[-2].node in estimates:
                    gains.append((estimate - estimates[path[-2].node]) * self.sides(path)[-2])
        return len(gains) >= _LEAST_ESTIMATES and sum(gain < 0 for gain in gains) >= _MOST_MOVES * len(gains)

    def _agreement_with_winner(self) -> int:
        """Where players are 1 and -1, the winner 1 is player 1, unless it stands for a root player who is -1."""
        turn = self._roles.turn
        if {step.node.fields.get(turn) for path in self._paths for step in path[1:]} != {1, -1}:
            return 0
        first_player = self._first_player
        if not self._follows_turn_field:
            reply = max(self._paths, key=len)[1].node
            first_player = self._roles.mover_in(turn) * (1 if reply.fields.get(turn) == 1 else -1)
        return self._orientation if first_player == 1 else int(first_player == self._orientation)

    def _has_opponent(self, plan: Plan, endings: list[_Ending]) -> bool:
        """The source hands over a turn; or rewards are wins and losses, and who ends the game settles which."""
        if self._roles.has_one_player():
            return False
        rewards = {path[-1].result for path in self._paths}
        is_settled = len({(end.mover, end.outcome) for end in endings}) == len({end.mover for end in endings})
        has_enough = len({end.ply for end in endings}) >= (2 if rewards <= {0.0, 1.0} else 1)
        hands_over_turn = any(others.isdisjoint(self._roles.state_classes) for others in plan.turn_givers)
        return hands_over_turn or (rewards <= {-1.0, 0.0, 0.5, 1.0} and is_settled and has_enough)


def _are_enough_losses(endings: list[_Ending]) -> bool:
    """One side's losses prove nothing if it had to end the game, as when a board fills up in a lost position."""
    both_lose = len({end.mover for end in endings}) == 2 and len(endings) >= _LEAST_ENDINGS
    one_chooses_to = sum(end.is_chosen for end in endings) >= _LEAST_ENDINGS_OF_ONE_SIDE
    return both_lose or one_chooses_to


def _are_one_sided(endings: list[_Ending]) -> bool:
    return len({end.mover for end in endings}) == 2 and len({end.mover * end.outcome for end in endings}) == 1


def _equal(first: float, second: float) -> bool:
    return isclose(first, second, abs_tol=_ROUNDING)


def _relation(upper: float, lower: float) -> int:
    """1 if two rewards are one result in one view, -1 if in opposite views, and 0 if they could be either."""
    if isnan(upper + lower) or (_equal(upper, lower) and (_equal(upper, 0) or _equal(upper, 0.5))):
        return 0
    if _equal(upper, lower):
        return 1
    is_mirrored = _equal(upper + lower, 1) or upper * lower < _ROUNDING
    return -1 if is_mirrored else 1  # what is left is a discount
