"""Picks `max` or `min` by a flag, and maps the search over the moves."""

COINS = (3, -1, 4, -6, 5, 9, -2)


def counts(taken):
    return [count for count in (1, 2, 3) if taken + count <= len(COINS)]


def after(taken, lead, count, sign):
    return taken + count, lead + sign * sum(COINS[taken : taken + count])


def worth(state, is_max):
    if not counts(state[0]):
        return state[1]
    sign = 1 if is_max else -1
    pick = max if is_max else min
    return pick(map(lambda count: worth(after(*state, count, sign), not is_max), counts(state[0])))


def decide(state):
    return max(counts(state[0]), key=lambda count: worth(after(*state, count, 1), False))


def max_value(state):
    if not counts(state[0]):
        return state[1]
    return max(min_value(after(*state, count, 1)) for count in counts(state[0]))


def min_value(state):
    if not counts(state[0]):
        return state[1]
    return min(max_value(after(*state, count, -1)) for count in counts(state[0]))


print(decide((0, 0)), max_value((0, 0)))
