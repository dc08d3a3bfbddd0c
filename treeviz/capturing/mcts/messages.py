"""What the program's process tells the reader: first each search's plan, then raw facts."""

import re
from typing import NamedTuple, TypeAlias

TOPIC = "mcts"
# Names never say whose a total is. This one only helps to tell a game for two from a puzzle.
PLAYER_NAME = re.compile(r"player|turn$|side|who|colou?r|mover|to_move|to_play", re.I)
CLASS_FIELD = "<class>"  # stands among the fields of a state

Place: TypeAlias = tuple[str, int, str]  # file, line, function

# A fact is a tuple that starts with one of these.
BEGAN = 0  # scope: a turn of a loop, or a call, that can reach a change has begun
CHANGED = 1  # store, node, number before or None for a tally, number after, the reward or NaN
SEEN = 2  # node, its fields, the node that it points to as its parent or 0
HELD = 3  # parent, child, the child's key in the parent's dict or None, its index
PASSED_OVER = 4  # grandparent, parent, child: the first and the last were changed one after the other
FORGOTTEN = 5  # the nodes that are still known; any other will be SEEN anew


class Credit(NamedTuple):
    """A node's total is for the player in its `field`, or for that one's opponent."""

    field: str
    is_opponent: bool
    is_estimate: bool = False  # a value is turned to that player's view, where otherwise wins are counted


class Store(NamedTuple):
    """A statement that changes a node's visits or its total. If it `replaces`, it ignores the old total."""

    is_count: bool
    replaces: bool
    place: Place
    handover: Place  # the call that picks the node, if the statement is in a plain helper


class Plan(NamedTuple):
    """What the source says of one search. `total` is empty if none was found."""

    visits: str
    total: str
    stores: dict[int, Store]
    scopes: set[int]
    update: Place
    handover: Place  # where the reward gets its sign: the update, or the call of a plain helper
    selection: Place
    keeps_means: bool
    has_virtual_loss: bool
    adds_winner: bool  # the reward is the winning player itself, as 1 or -1
    reads_parent_count: bool
    credits_by_player: bool  # the update compares who won with a node's player
    turns_in_selection: bool  # selection changes a mean's sign, or tests the side
    turns_by_side: bool  # and not alike at every node
    credit: Credit | None
    feeds_total_back: bool  # the next node's reward is made from this one's total
    # For each function of the search that hands over a turn: the other classes with a method of its name.
    turn_givers: list[set[str]]
    last_move_loses: bool
    sources: dict[str, dict[int, str]]
