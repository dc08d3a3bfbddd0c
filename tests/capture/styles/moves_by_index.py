"""Loops over the places in a list of moves that are small numbers too."""

COINS = (3, -1, 4, -6, 5, 9, -2)


def search(taken, lead, maximising):
    counts = [count for count in (3, 1, 2) if taken + count <= len(COINS)]
    if not counts:
        return [lead, None]
    if maximising:
        best = [-99, None]
        for i in range(len(counts)):
            reply = search(taken + counts[i], lead + sum(COINS[taken : taken + counts[i]]), False)
            if reply[0] > best[0]:
                best = [reply[0], counts[i]]
        return best
    best = [99, None]
    for i in range(len(counts)):
        reply = search(taken + counts[i], lead - sum(COINS[taken : taken + counts[i]]), True)
        if reply[0] < best[0]:
            best = [reply[0], counts[i]]
    return best


print(search(0, 0, True), search(1, 0, True), search(2, 0, True))
