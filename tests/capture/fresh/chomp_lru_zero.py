from functools import lru_cache

def bites(bar):
    return [(r, c) for r, n in enumerate(bar) for c in range(n) if (r, c) != (0, 0)]


def bite(bar, at):
    return tuple(min(n, at[1]) if r >= at[0] else n for r, n in enumerate(bar))


@lru_cache(None)
def score(bar):
    if not bites(bar):
        return -30
    best = max(-score(bite(bar, at)) for at in bites(bar))
    return best - 1 if best > 0 else best + 1


def computer_move(bar):
    best_value, best_bite = 0, None
    for at in bites(bar):
        value = -score(bite(bar, at))
        if value > best_value:
            best_value, best_bite = value, at
    return best_bite


for bar in ((4, 4, 4), (3, 2), (4, 2, 2), (3, 1, 1)):
    print(computer_move(bar))
