"""From a tree of calls to the four events. It writes as far as the facts allow, and goes on when more have come."""

# Compiled by mypyc.

from math import inf, isnan
from typing import Any, Final, final

from mypy_extensions import i64

from treeviz.capturing.calls import NO_DATUM, SCRATCH, Call, Catalogue, Routine, Site, Stop, Way
from treeviz.capturing.facts import ROUNDED_NUMBER
from treeviz.capturing.plan import (
    CLOSED,
    DRIVER,
    ENDED,
    HOPELESS,
    HORIZON,
    HORIZON_OR_ENDED,
    LOOKED_UP,
    MOVE,
    NO_SIDE,
    NULL,
    PASS,
    PLAIN,
    ROOT_LOOP,
    SHORTCUT,
)
from treeviz.capturing.reading import (
    MOVER_BITS,
    Moves,
    Positions,
    best_worth,
    is_forwarder,
    move_datum,
    value_datum,
    value_of,
)
from treeviz_traces.vocabulary import (
    ABORTED,
    ADJUSTED,
    CHANCE,
    CUTOFF,
    DEPTH_LIMIT,
    EXACT,
    FUTILITY,
    GAME_OVER,
    LOWER,
    MAX,
    MIN,
    NEGATED,
    NO_BOUND,
    NO_REASON,
    NOT_A_NUMBER,
    NULL_MOVE,
    NULL_MOVE_SEARCH,
    OPAQUE,
    PROBE,
    PROVEN,
    QUIESCENCE,
    RAISED,
    RE_SEARCH,
    ROUNDED,
    SCOUT,
    STAND_PAT,
    TABLE_HIT,
    TURN_KEPT,
    UNKNOWN,
    UNKNOWN_DEPTH,
    UNKNOWN_MOVE,
    UPPER,
)
from treeviz_traces.writer import EventWriter

_INFINITY: Final[float] = inf
_IS_OPTIONAL: Final = NULL_MOVE_SEARCH | PROBE


@final
class Step:
    """A call on the way down: a node, or a forwarder that leads to one.

    `edge` is the first call of that chain, the one that the parent node made.
    """

    def __init__(self, call: Call, edge: Call, parent: "Step | None") -> None:
        self.call, self.edge, self.parent = call, edge, parent
        self.is_node = self.is_turned = self.may_keep_turn = False
        self.is_move = True
        self.marks: i64 = 0
        self.site: i64 = 0
        self.depth = call.depth
        self.mover: i64 = 0
        self.key: i64 = 0
        self.side: i64 = MAX  # in its own numbers
        self.alpha = self.beta = UNKNOWN
        self.next_child: i64 = 0
        self.next_stop: i64 = 0
        self.moves: i64 = 0  # tried or skipped so far
        self.exit_marks: i64 = 0
        self.stop_reason: i64 = NO_REASON

    def root_side(self) -> i64:
        return 1 - self.side if self.marks & NEGATED and self.side != CHANCE else self.side


@final
class Translator:
    """`searches` is told of each root and driver, and opens and closes the searches of the trace."""

    def __init__(self, writer: EventWriter, catalogue: Catalogue, positions: Positions, searches: Any) -> None:
        self._writer = writer
        self._catalogue = catalogue
        self._positions = positions
        self._searches = searches
        self._moves = Moves(writer)
        self._stack: list[Step] = []

    def write(self, top: Call, is_last: bool) -> bool:
        """Go on with an outermost call, and say whether it is finished. With `is_last`, no more facts will come."""
        stack = self._stack
        if not stack:
            if not top.is_done and not top.children and not is_last:
                return False
            self._descend(Step(top, top, None))
        while stack:
            step = stack[-1]
            call, children = step.call, step.call.children
            if step.is_node and call.stops is not None:
                self._skip_moves(step, call.stops)
            if children is not None and step.next_child < len(children):
                child = children[step.next_child]
                # What the caller makes of a result is known only when it goes on.
                is_settled = call.is_done or step.next_child + 1 < len(children)
                if not (is_settled or is_last or (child.children and not child.is_done)):
                    return False
                step.next_child += 1
                self._descend(self._follow(step, child))
            elif call.is_done:
                self._close(stack.pop())
            else:
                return False
        return True

    # On the way down

    def _follow(self, caller: Step, call: Call) -> Step:
        site = call.site
        if caller.is_node:
            step = Step(call, call, caller)
            self._name_move(caller, step, site)
        else:
            step = Step(call, caller.edge, caller.parent)
            step.is_turned, step.may_keep_turn, step.is_move = caller.is_turned, caller.may_keep_turn, caller.is_move
            step.marks, step.site, step.mover = caller.marks, caller.site, self._positions.mover(caller.call)
            if isnan(step.depth):
                step.depth = caller.depth
            if caller.next_child > 1 and step.parent is not None:
                step.marks |= RE_SEARCH
            if site is not None and site.kind == NULL:
                step.marks |= PROBE
        if site is None:
            step.may_keep_turn = True
            return step
        if caller.is_node or site.negates or _alters_window(caller.call, call):
            step.site = self._site_code(site)
        step.may_keep_turn = step.may_keep_turn or site.may_keep_turn
        step.is_turned ^= site.negates != (call.scale < 0 or (site.may_negate and _looks_negated(caller.call, call)))
        if step.parent is not None:
            if site.is_opaque:
                step.parent.exit_marks |= OPAQUE
            if abs(call.scale) != 1.0 or site.routine.adjusts:
                step.parent.exit_marks |= ADJUSTED
        return step

    def _name_move(self, parent: Step, step: Step, site: Site | None) -> None:
        call = step.call
        if site is not None and site.kind != MOVE:
            step.is_move = False
            step.marks = NULL_MOVE_SEARCH if site.kind == NULL else 0 if site.kind == PASS else PROBE
            if step.marks != PROBE:
                call.label = self._writer.label("pass")
            return
        children = parent.call.children
        if site is not None and site.repeats and children is not None and parent.next_child > 1:
            last = children[parent.next_child - 2]
            is_later = last.site is not None and last.site.number < site.number and last.site.kind == MOVE
            if is_later and last.item.fingerprint == call.item.fingerprint:
                call.label, last.worth, step.marks = last.label, UNKNOWN, RE_SEARCH
                return
        if site is not None and not site.is_numbered:
            call.label = self._moves.label(move_datum(site, call.item))
        elif site is not None and not site.loops and site.routine.has_loops:
            call.label = self._writer.label(f"line {site.line}")
        else:
            call.label = self._moves.numbered(parent.moves)
        parent.moves += 1

    def _descend(self, step: Step) -> None:
        call, parent = step.call, step.parent
        routine = call.routine
        if routine.kind == DRIVER and parent is None:
            self._searches.open_driver(call)
            self._stack.append(step)
        elif is_forwarder(call):
            self._stack.append(step)
        elif call.children or call.stops or not call.is_done or _stands_pat_inside_window(call):
            self._place(step)
            self._open(step)
            self._stack.append(step)
        elif parent is None and (routine.kind == ROOT_LOOP or call.is_recalled):
            return
        elif parent is not None and routine.kind == DRIVER and not call.is_recalled:
            parent.exit_marks |= OPAQUE if isnan(call.result.number) == (call.result is not NO_DATUM) else 0
        else:
            self._place(step)
            self._leaf(step)

    def _place(self, step: Step) -> None:
        """Settle the node's sign, side, window and key."""
        call, parent = step.call, step.parent
        routine = call.routine
        step.mover = self._positions.mover(call) or step.mover
        is_same_mover = parent is not None and step.mover != 0 and step.mover == parent.mover
        if parent is not None:
            if routine.is_negamax and step.is_move and parent.side == MAX and not step.is_turned:
                is_other_mover = step.mover != 0 and parent.mover != 0 and not is_same_mover and routine.has_named_mover
                is_loop = (routine.has_loops or call.is_recalled) and routine.side == MAX and call.side != CHANCE
                step.is_turned = is_loop and (is_other_mover or not step.may_keep_turn)
            if (parent.marks & NEGATED != 0) != step.is_turned:
                step.marks |= NEGATED
        is_side_seen = self._settle_side(step)
        if parent is not None and step.is_move and call.children and is_side_seen:
            site = step.edge.site
            is_same_side = step.root_side() == parent.root_side() != CHANCE and (
                not step.may_keep_turn or parent.call.routine.has_no_extra_turns
            )
            is_same_player = site is not None and site.keeps_mover and (is_same_mover or not step.mover)
            is_same_player = is_same_player or (step.is_turned and is_same_mover and routine.has_named_mover)
            if (is_same_side or is_same_player) and (
                parent.call.routine.kind != ROOT_LOOP or parent.call.routine.chooses_move
            ):
                step.marks |= TURN_KEPT
        step.alpha, step.beta = _window(routine, step.side, call.alpha, call.beta)
        if routine.has_null_window:
            step.marks |= SCOUT
        if routine.is_quiescence:
            step.marks |= QUIESCENCE
            step.depth = 0.0
        step.key = self._positions.key(call, step.mover)
        if parent is None:
            step.site = self._routine_code(routine)
            step.marks &= SCOUT | QUIESCENCE
            self._searches.open_root(call, step.key)

    def _settle_side(self, step: Step) -> bool:
        """Say whether the program showed the side, or it had to be supposed."""
        call, parent = step.call, step.parent
        routine = call.routine
        step.side = call.side if call.side != NO_SIDE else routine.side
        if step.side != NO_SIDE and not call.is_recalled:
            if step.mover and call.side != NO_SIDE:
                routine.sides[step.mover] = step.side
            return True
        if routine.is_negamax and routine.side != NO_SIDE:
            return False
        step.side = routine.sides.get(step.mover, NO_SIDE)
        if step.side == NO_SIDE:
            while parent is not None and parent.side == CHANCE:
                parent = parent.parent
            if parent is None:
                step.side = self._root_side(call)
            else:
                step.side = parent.root_side() if step.marks & NEGATED else 1 - parent.root_side()
        return False

    def _root_side(self, root: Call) -> i64:
        """A root loop that shows no preference is the opponent of most of its children."""
        if root.routine.kind != ROOT_LOOP:
            return root.routine.first_side
        lean: i64 = 0
        for edge in root.children or []:
            call, is_turned = edge, edge.site is not None and edge.site.negates != (edge.scale < 0)
            while is_forwarder(call) and call.children:
                call = call.children[-1]
                is_turned ^= call.site is not None and call.site.negates
            side = call.side if call.side != NO_SIDE else call.routine.side
            if side == NO_SIDE:
                side = call.routine.sides.get(self._positions.mover(call), call.routine.first_side)
            lean += 1 if (side == MAX) != is_turned else -1
        return MIN if lean > 0 else MAX

    def _open(self, step: Step) -> None:
        call = step.call
        step.is_node = True
        if isnan(step.depth) and call.routine.kind == ROOT_LOOP and call.children:
            step.depth = call.children[0].depth + 1.0
        self._describe(step, step.site)
        move = step.edge.label if step.parent is not None and not step.marks & PROBE else UNKNOWN_MOVE
        self._writer.enter(
            move, step.root_side(), step.alpha, step.beta, _plies(step.depth), step.marks, call.stand_pat
        )

    def _leaf(self, step: Step) -> None:
        call, way = step.call, step.call.way
        value, reason = value_of(call), _leaf_reason(step)
        marks = step.marks | (_oddity(call) if reason != RAISED else 0)
        bound = EXACT if reason in (DEPTH_LIMIT, GAME_OVER) else NO_BOUND
        self._describe(step, step.site if way is None else self._way_code(way))
        move = step.edge.label if step.parent is not None and not step.marks & PROBE else UNKNOWN_MOVE
        self._writer.leaf(
            move, step.root_side(), value, step.alpha, step.beta, _plies(step.depth), bound, reason, marks
        )
        self._hand_up(step, value, UNKNOWN_MOVE, reason)

    def _describe(self, step: Step, site: i64) -> None:
        writer = self._writer
        if not writer.is_full:
            writer.set_site(site)
            writer.set_key(step.key)
            if step.call.state is not None:
                writer.set_text(self._positions.text(step.call), "")

    def _skip_moves(self, step: Step, stops: list[Stop]) -> None:
        call, writer = step.call, self._writer
        while step.next_stop < len(stops) and stops[step.next_stop].after <= step.next_child:
            stop = stops[step.next_stop]
            step.next_stop += 1
            reason = ABORTED if call.is_expired else _stop_reason(stop.way.kind)
            step.stop_reason = reason
            alpha, beta = self._window_now(step)
            last = call.children[stop.after - 1] if call.children and stop.after else None
            site = (
                last.site
                if last is not None and last.site is not None and last.site.loops
                else _loop_site(self._catalogue, stop.way)
            )
            is_named = site is not None and (site.names_skipped or site.is_numbered)
            for item in stop.items if is_named and site is not None else []:
                assert site is not None
                writer.set_site(self._way_code(stop.way))
                move = self._moves.numbered(step.moves) if site.is_numbered else self._moves.skipped(last, site, item)
                writer.pruned(move, alpha, beta, reason)
                step.moves += 1
            if stop.has_more or (stop.items and not is_named):
                writer.set_site(self._way_code(stop.way))
                writer.pruned(UNKNOWN_MOVE, alpha, beta, reason)

    def _window_now(self, step: Step) -> tuple[float, float]:
        """The node's window with its best value so far, whether or not the program keeps that in a variable."""
        call = step.call
        alpha, beta = step.alpha, step.beta
        if call.is_done and not call.routine.has_one_bound:
            alpha, beta = call.last_alpha, call.last_beta
        best = best_worth(call, step.side == MAX)
        if step.side == MAX and best > alpha:
            return best, beta
        return (alpha, best) if step.side == MIN and best < beta else (alpha, beta)

    # On the way up

    def _close(self, step: Step) -> None:
        call, way = step.call, step.call.way
        if step.is_node:
            self._exit(step, call, way)
        elif step.parent is None and call.routine.kind == DRIVER:
            self._searches.close_driver(call)
        if call.children is not None:
            call.children = []
        call.state = call.stops = None

    def _exit(self, step: Step, call: Call, way: Way | None) -> None:
        routine, is_root = call.routine, step.parent is None
        if is_root and routine.kind == ROOT_LOOP and way is not None:
            self._searches.read_root_loop(call)
        value, marks = value_of(call), step.exit_marks | (ADJUSTED if routine.adjusts else 0)
        if (
            call.has_unseen_value
            or routine.is_opaque
            or (way is not None and way.kind == SHORTCUT and not call.is_expired)
        ):
            marks |= OPAQUE
        move = self._moves.chosen(call, step.side != MIN, is_root)
        if way is not None and is_root and (not way.has_value or (routine.kind == ROOT_LOOP and isnan(value))):
            value = best_worth(call, step.side != MIN)
        elif way is not None:
            marks |= _oddity(call)
        if is_root and self._searches.is_mended(move):
            move = UNKNOWN_MOVE
        alpha, beta = self._window_now(step)
        reason = _exit_reason(step, alpha, beta)
        bound = _bound(step, value)
        if reason in (ABORTED, RAISED) or isnan(value) or (isnan(step.alpha) and call.stops is not None):
            bound = NO_BOUND
        if not self._writer.is_full:
            self._writer.set_site(self._routine_code(routine) if way is None else self._way_code(way))
            if step.key and way is not None:
                self._writer.set_key(step.key ^ (1 << MOVER_BITS) if self._is_changed(call) else step.key)
        self._writer.exit(move, value, alpha, beta, bound, reason, marks)
        self._hand_up(step, value, move, reason)

    def _hand_up(self, step: Step, value: float, move: i64, reason: i64) -> None:
        if reason in (ABORTED, RAISED):
            self._searches.is_interrupted = True
        if step.parent is None:
            callers = [above.call for above in self._stack]
            self._searches.close_root(step.call, callers, value, move, self._moves.answer if step.is_node else NO_DATUM)
        elif not step.marks & _IS_OPTIONAL:
            step.edge.worth = -value if step.is_turned else value

    def _is_changed(self, call: Call) -> bool:
        roles = self._catalogue.slot_roles
        return call.changed is not None and any(roles[slot] != SCRATCH for slot in call.changed)

    # Places in the source

    def _routine_code(self, routine: Routine) -> i64:
        if routine.code == 0:
            self._writer.add_source(routine.plan.file, routine.plan.source)
            routine.code = self._writer.site(routine.plan.file, routine.plan.line, routine.plan.name)
        return routine.code

    def _line_code(self, routine: Routine, line: int) -> i64:
        self._routine_code(routine)
        return self._writer.site(routine.plan.file, line, routine.plan.name)

    def _site_code(self, site: Site) -> i64:
        if site.code == 0:
            site.code = self._line_code(site.routine, site.line)
        return site.code

    def _way_code(self, way: Way) -> i64:
        if way.code == 0:
            way.code = self._line_code(way.routine, way.line)
        return way.code


def _loop_site(catalogue: Catalogue, way: Way) -> Site | None:
    for site in way.routine.plan.sites:
        if site.loops:
            return catalogue.sites[site.id]
    return None


def _window(routine: Routine, side: i64, alpha: float, beta: float) -> tuple[float, float]:
    if routine.has_null_window:
        return beta + routine.null_low, beta + routine.null_high
    if routine.has_one_bound:
        return (beta, _INFINITY) if side == MIN else (-_INFINITY, beta)
    return alpha, beta


def _alters_window(caller: Call, call: Call) -> bool:
    return not isnan(caller.alpha) and (caller.alpha != call.alpha or caller.beta != call.beta)


def _looks_negated(caller: Call, call: Call) -> bool:
    """For a call so large that it must be written before its caller has shown whether it negates."""
    return not call.is_done and not isnan(call.beta) and call.alpha == -caller.beta and call.beta != caller.beta


def _stands_pat_inside_window(call: Call) -> bool:
    """Such a call is no leaf: it has skipped all its moves. This notes the skip."""
    way, value = call.way, value_of(call)
    if way is None or way.kind != CLOSED or not call.routine.is_quiescence or not call.alpha < value < call.beta:
        return False
    call.stand_pat, call.stops = value, [Stop(way, 0, True, [])]
    return True


def _bound(step: Step, value: float) -> i64:
    return UPPER if value <= step.alpha else LOWER if value >= step.beta else EXACT


def _plies(depth: float) -> i64:
    return int(depth) if abs(depth) < 30_000 else UNKNOWN_DEPTH


def _oddity(call: Call) -> i64:
    datum = value_datum(call)
    return (
        NOT_A_NUMBER
        if isnan(datum.number)
        else ROUNDED
        if datum.kind == ROUNDED_NUMBER and abs(datum.number) < 9e18
        else 0
    )


def _stop_reason(kind: i64) -> i64:
    """A stop on any other test of the values, such as at a win, gets no reason: the checker judges it."""
    return CUTOFF if kind == CLOSED else PROVEN if kind == SHORTCUT else FUTILITY if kind == HOPELESS else NO_REASON


def _leaf_reason(step: Step) -> i64:
    call, way = step.call, step.call.way
    if call.is_recalled:
        return TABLE_HIT
    if way is None:
        return RAISED
    if call.is_expired:
        return ABORTED
    if way.kind == LOOKED_UP:
        return TABLE_HIT
    if not isnan(call.stand_pat) or (way.kind in (HOPELESS, CLOSED) and call.routine.is_quiescence):
        return STAND_PAT
    if way.kind in (HOPELESS, CLOSED):
        return FUTILITY
    if way.kind == HORIZON or (way.kind == HORIZON_OR_ENDED and not step.depth > 0) or call.routine.is_quiescence:
        return DEPTH_LIMIT
    return GAME_OVER if way.kind in (ENDED, HORIZON_OR_ENDED, PLAIN) else NO_REASON


def _exit_reason(step: Step, alpha: float, beta: float) -> i64:
    call = step.call
    if call.way is None:
        return RAISED
    if call.is_expired:
        return ABORTED
    if step.stop_reason == PROVEN:
        return PROVEN
    if step.moves == 0 and call.children and isnan(best_worth(call, True)):
        site = call.children[-1].site
        return NULL_MOVE if site is not None and site.kind == NULL else FUTILITY
    is_closed = alpha > beta or (alpha == beta and not call.routine.is_strict)
    return CUTOFF if is_closed or (step.stop_reason == CUTOFF and isnan(alpha)) else NO_REASON
