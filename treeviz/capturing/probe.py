"""What instrumented code calls. It writes raw facts, interprets nothing, and never lets a fault of its own out."""

# Compiled by mypyc.

import os
import pickle
import struct
from _thread import RLock, get_ident
from collections.abc import Callable
from copy import copy
from itertools import islice
from time import perf_counter
from types import GeneratorType
from typing import Any, Final

from librt.strings import write_f64_le, write_i32_le
from librt.time import time
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from treeviz.capturing.encoding import Encoder, Slot, as_number, fields_of
from treeviz.capturing.facts import (
    CALL,
    CLOCK,
    END,
    EXPIRED,
    HEADER,
    MESSAGES,
    OFFER,
    RECALLED,
    RETURN,
    SCALE,
    SIDE,
    STAND,
    STOP,
    UNSEEN,
)
from treeviz.capturing.fingerprints import Hasher, of_integer
from treeviz.capturing.plan import DRIVER, NO_SIDE
from treeviz_traces.vocabulary import CHANCE

_PACKET_BYTES: Final = 60_000
_FLUSH_SECONDS: Final = 0.05
_MOST_SKIPPED: Final = 500
_NAN: Final[float] = float("nan")
_LISTED: Final[tuple[type, ...]] = (
    list,
    tuple,
    range,
    str,
    dict,
    set,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
)


class Watch:
    """What the probe needs of a plan."""

    def __init__(self, kind: i64, counts_up: bool, hasher: Hasher, slots: list[Slot]) -> None:
        self.is_driver = kind == DRIVER
        self.counts_up = counts_up
        self.hasher = hasher
        self.slots = slots


class Frame:
    """One running call. Frames are used again, one for each depth."""

    def __init__(self, stream: "Stream", depth: i32, watch: Watch) -> None:
        self._stream = stream
        self._depth = depth
        self.watch = watch
        self.searching = False  # this call, or one that it is inside of, is more than a driver
        self.state: tuple[Any, ...] = ()
        self.outer: Any = None
        self.fingerprints = vec[i64]()
        self.size: i64 = 0
        self.must_compare = False
        self.knows_side = False
        self.exit: i32 = 0
        self._result: object = None
        self._iterators: dict[int, Any] = {}

    def at(self, site: i32, item: object) -> None:
        self.must_compare = True
        self._stream.site, self._stream.item = site, item

    def back(self, result: object) -> object:
        stream = self._stream
        if stream.site != 0 and stream.begin(RECALLED):
            stream.put_site(self.watch)
            stream.put(result, self.watch)
            stream.commit()
        return result

    def result(self, exit: i32, result: object) -> object:
        self.exit, self._result = exit, result
        return result

    def side(self, if_true: i32, if_false: i32, test: object) -> bool:
        outcome = bool(test)
        side = if_true if outcome else if_false
        if side != NO_SIDE and not self.knows_side:
            self.knows_side = True
            self._note(SIDE, float(side))
        return outcome

    def average(self) -> None:
        self.knows_side = True
        self._note(SIDE, float(CHANCE))

    def negate(self) -> None:
        self._note(SCALE, -1.0)

    def scale(self, factor: object) -> object:
        self._note(SCALE, as_number(factor))
        return factor

    def stand(self, value: object) -> None:
        self._note(STAND, as_number(value))

    def unseen(self) -> None:
        self._note(UNSEEN, 0.0)

    def expired(self, when: bool, test: object) -> bool:
        outcome = bool(test)
        if outcome == when:
            self._note(EXPIRED, 0.0)
        return outcome

    def offer(self, move: object) -> object:
        if self._stream.begin(OFFER):
            self._stream.put(move, self.watch)
            self._stream.commit()
        return move

    def begin(self, loop: int, items: Any) -> Any:
        """Keep hold of a loop's iterator, but not of a generator, which must end when the loop lets go of it."""
        kind = type(items)
        if kind is list or kind is range or kind in _LISTED:
            items = iter(items)
        self._iterators[loop] = None if kind is GeneratorType else items
        return items

    def going(self, exit: i32, test: object) -> bool:
        outcome = bool(test)
        if not outcome:
            self.stop(exit, (0,), ())
        return outcome

    def stop(self, exit: i32, loops: tuple[int, ...], untried: tuple[object, ...]) -> None:
        """The `loops` are left, innermost first."""
        stream = self._stream
        if not stream.begin(STOP):
            return
        rest = _remaining(self._iterators.get(loops[0])) if loops else []
        has_more = rest is None
        for loop in loops[1:]:
            has_more = has_more or _remaining(self._iterators.get(loop)) != []
        write_i32_le(stream.encoder.out, exit)
        write_i32_le(stream.encoder.out, 1 if has_more else 0)
        for item in untried:
            stream.put(item, self.watch)
        for item in rest or []:
            stream.put(item, self.watch)
        write_i32_le(stream.encoder.out, END)
        stream.commit()

    def settle(self) -> None:
        """The moves have been tried. If the position is as it was, the function may now play one."""
        if self.must_compare and self._stream.is_on and not self._stream.changed_slots(self):
            self.must_compare = False

    def leave(self, alpha: object, beta: object, kept: Any) -> None:
        stream = self._stream
        result, self._result = self._result, None
        if not stream.is_on:
            return
        stream.depth, stream.site, stream.item = self._depth, 0, None
        changed = stream.changed_slots(self) if self.must_compare else None
        self.state, self.outer = (), None
        moves = None if kept is None else _read(kept)
        if not stream.is_searching():
            stream.put_clock()
        if stream.begin(RETURN):
            out = stream.encoder.out
            write_i32_le(out, self._depth)
            write_i32_le(out, self.exit)
            stream.put(result, self.watch)
            write_f64_le(out, as_number(alpha))
            write_f64_le(out, as_number(beta))
            stream.put(moves, self.watch)
            if changed is not None:
                for slot in changed:
                    write_i32_le(out, slot.number)
            write_i32_le(out, END)
            stream.commit()
        if not stream.is_searching():
            stream.flush()

    def _note(self, code: i32, number: float) -> None:
        if self._stream.begin(code):
            write_f64_le(self._stream.encoder.out, number)
            self._stream.commit()


class Stream:
    """The facts of one thread."""

    def __init__(self, probe: "Probe", channel: int, is_on: bool) -> None:
        self._probe = probe
        self._channel = channel
        self.is_on = is_on
        self.encoder = Encoder()
        self.frames: list[Frame] = []
        self.depth: i32 = 0
        self.site: i32 = 0
        self.item: object = None
        self._whole: i64 = 0  # the bytes that belong to finished facts
        self._next_flush: i64 = 0
        self._flushed_at = 0.0
        self._changed: list[Slot] = []
        self._cursor: i64 = 0

    def enter(
        self, plan: i32, watch: Watch, alpha: object, beta: object, depth: object, state: tuple[Any, ...], outer: Any
    ) -> Frame:
        was_searching = self.is_searching()
        if self.depth == len(self.frames):
            self.frames.append(Frame(self, self.depth, watch))
        frame = self.frames[self.depth]
        frame.watch, frame.state, frame.outer, frame.searching = (
            watch,
            state,
            outer,
            was_searching or not watch.is_driver,
        )
        frame.must_compare = frame.knows_side = False
        frame.exit, frame.size = 0, 0
        others = None if outer is None else _read(outer)
        remaining = as_number(depth)
        if watch.counts_up:
            remaining = as_number(others[0]) - remaining if others else _NAN
        if not was_searching:
            self.put_clock()
        self.encoder.forget_if_full()
        if self.begin(CALL):
            out = self.encoder.out
            write_i32_le(out, self.depth)
            write_i32_le(out, plan)
            self.put_site(watch)
            write_f64_le(out, as_number(alpha))
            write_f64_le(out, as_number(beta))
            write_f64_le(out, remaining)
            if self._probe.takes_position():
                self._visit_state(frame, others, True)
            write_i32_le(out, END)
            self.commit()
            if self._whole >= self._next_flush or time() - self._flushed_at > _FLUSH_SECONDS:
                self.flush()
        self.depth += 1
        return frame

    def is_searching(self) -> bool:
        return self.depth > 0 and self.frames[self.depth - 1].searching

    def begin(self, code: i32) -> bool:
        if self.is_on:
            out = self.encoder.out
            if len(out) != self._whole:  # an exception, such as Ctrl-C, broke into the last fact
                out.truncate(self._whole)
                self.encoder.forget()
            write_i32_le(out, code)
        return self.is_on

    def commit(self) -> None:
        self._whole = len(self.encoder.out)

    def put(self, value: object, watch: Watch) -> None:
        mark = len(self.encoder.out)
        try:
            self.encoder.put(value, watch.hasher, 2)
        except Exception:
            self.encoder.out.truncate(mark)
            self.encoder.forget()
            self.encoder.put(None, watch.hasher, 0)

    def put_site(self, watch: Watch) -> None:
        write_i32_le(self.encoder.out, self.site)
        self.put(self.item, watch)
        self.site, self.item = 0, None

    def put_clock(self) -> None:
        if self.begin(CLOCK):
            write_f64_le(self.encoder.out, perf_counter())
            self.commit()

    def flush(self) -> None:
        """Early packets are small, so that even a search that is killed at once leaves its start behind."""
        size = self._whole
        if size and self.is_on:
            data = self.encoder.out.getvalue()[:size]
            self._whole = 0
            self.encoder.out.truncate(0)
            self._next_flush = min(2 * self._next_flush + 100, _PACKET_BYTES)
            self._probe.write(self._channel, data)
            self._flushed_at = time()

    def changed_slots(self, frame: Frame) -> list[Slot]:
        self._cursor = 0
        if self._changed:
            self._changed = []
        if frame.size:
            self._visit_state(frame, None if frame.outer is None else _read(frame.outer), False)
        return self._changed

    def _visit_state(self, frame: Frame, others: Any, is_entry: bool) -> None:
        slots, state = frame.watch.slots, frame.state
        mark = len(self.encoder.out)
        try:
            for index in range(len(state)):
                self._visit(frame, slots[index], state[index], is_entry)
            if others:
                for index in range(len(state), len(slots)):
                    self._visit(frame, slots[index], others[index - len(state) + 1], is_entry)
        except Exception:
            self.encoder.out.truncate(mark)
            self.encoder.forget()
            frame.size, self._changed = 0, []

    def _visit(self, frame: Frame, slot: Slot, value: object, is_entry: bool) -> None:
        hasher = frame.watch.hasher
        fields = fields_of(value, slot.depth)
        if fields is not None:
            for name, part in fields.items():
                if hasher.name_code(name) != 0:
                    inner = slot.fields.get(name)
                    if inner is None:
                        inner = slot.fields[name] = self._probe.new_slot(f"{slot.path}.{name}", slot.depth + 1)
                    self._visit(frame, inner, part, is_entry)
            return
        is_readable = value is not slot.too_large
        fingerprint = hasher.fingerprint(value) if is_readable else of_integer(id(value))
        if is_readable and hasher.gave_up:
            slot.too_large, is_readable = value, False
        if is_entry:
            write_i32_le(self.encoder.out, slot.number)
            self.encoder.put_position(value, fingerprint, is_readable)
            frame.fingerprints = _remembered(frame.fingerprints, frame.size, slot.number, fingerprint)
            frame.size += 2
        elif self._cursor < frame.size and frame.fingerprints[self._cursor] == slot.number:
            if frame.fingerprints[self._cursor + 1] != fingerprint:
                self._changed.append(slot)
            self._cursor += 2


class Probe:
    """One serves the whole process. While it is off, instrumented code runs and nothing is recorded."""

    def __init__(self) -> None:
        self.is_on = False
        self.extensions: dict[str, Any] = {}
        self.at_flush: list[Callable[[], object]] = []
        self._pipe = -1
        self._lock = RLock()
        self._watches: dict[int, Watch] = {}
        self._slots: i32 = 0
        self._positions_left: i64 = 0
        self._streams: dict[int, Stream] = {}
        self._thread = 0
        self._stream = self._idle = Stream(self, 0, False)
        self._idle_frame = Frame(self._idle, 0, Watch(DRIVER, False, Hasher(frozenset()), []))

    def start(self, pipe: int, most_positions: int) -> None:
        """After `most_positions` calls the recording will be full, and positions are no longer worth their cost."""
        self._pipe, self._positions_left, self.is_on = pipe, most_positions, True
        self._streams, self._thread = {}, 0

    def finish(self) -> None:
        """Send what is left, and close the pipe."""
        if self.is_on:
            for hook in self.at_flush:
                hook()
            for stream in list(self._streams.values()):
                stream.flush()
            self.abandon()

    def abandon(self) -> None:
        if self.is_on:
            self.is_on = False
            for stream in self._streams.values():
                stream.is_on = False
            os.close(self._pipe)

    def watch(self, plan: Any) -> None:
        slots = [self.new_slot(name, 0) for name in plan.state]
        self._watches[plan.id] = Watch(plan.kind, plan.roles.counts_up, Hasher(plan.ignored), slots)
        self.send("plan", plan)

    def new_slot(self, path: str, depth: i64) -> Slot:
        self._slots += 1
        slot = Slot(self._slots, path, depth)
        self.send("slot", (slot.number, path))
        return slot

    def takes_position(self) -> bool:
        self._positions_left -= 1
        return self._positions_left >= 0

    def enter(self, plan: int, alpha: object, beta: object, depth: object, state: tuple[Any, ...], outer: Any) -> Frame:
        watch = self._watches.get(plan)
        if not self.is_on or watch is None:
            return self._idle_frame
        return self._own_stream().enter(plan, watch, alpha, beta, depth, state, outer)

    def innermost(self) -> Frame:
        stream = self._own_stream()
        return stream.frames[stream.depth - 1] if self.is_on and stream.depth else self._idle_frame

    def forget_plans(self) -> None:
        """Closures that were made during a capture outlive it, and must not report to the next one."""
        self._watches = {}

    def send(self, topic: str, content: object) -> None:
        self.write(MESSAGES, pickle.dumps((topic, content)))

    def write(self, channel: int, data: bytes) -> None:
        rest = struct.pack(HEADER, channel, len(data)) + data
        with self._lock:
            try:
                while rest and self.is_on:
                    rest = rest[os.write(self._pipe, rest) :]
            except OSError:
                self._pipe = os.open(os.devnull, os.O_WRONLY)  # the old number may be another file's by now
                self.abandon()

    def _own_stream(self) -> Stream:
        thread = get_ident()
        if thread == self._thread:
            return self._stream
        with self._lock:
            if thread not in self._streams:
                self._streams[thread] = Stream(self, len(self._streams), self.is_on)
            stream = self._streams[thread]
        self._stream, self._thread = stream, thread
        return stream

    def __reduce__(self) -> str:
        """A function that is sent to a worker by value finds that process's own probe, which is off."""
        return "PROBE"


def _remembered(fingerprints: vec[i64], index: i64, slot: i32, fingerprint: i64) -> vec[i64]:
    if index == len(fingerprints):
        return append(append(fingerprints, i64(slot)), fingerprint)
    fingerprints[index], fingerprints[index + 1] = i64(slot), fingerprint
    return fingerprints


def _read(variables: Any) -> Any:
    try:
        return variables()
    except Exception:  # one of them is not set yet
        return None


def _remaining(iterator: Any) -> list[Any] | None:
    """What a loop has not reached, read from a copy. None if that cannot be known: a generator is never drained."""
    kind = type(iterator)
    if kind is enumerate:
        inner, index = iterator.__reduce__()[1]
        rest = _remaining(inner)
        return None if rest is None else list(enumerate(rest, index))
    if kind is zip:
        columns: list[Any] = [_remaining(inner) for inner in iterator.__reduce__()[1]]
        return None if None in columns else list(zip(*columns, strict=False))
    if kind.__module__ != "builtins" or not hasattr(kind, "__length_hint__"):
        return None
    try:
        rest = list(islice(copy(iterator), _MOST_SKIPPED + 1)) if iterator.__length_hint__() else []
    except RuntimeError:  # the container has changed size
        return None
    return rest if len(rest) <= _MOST_SKIPPED else None


PROBE: Final = Probe()
