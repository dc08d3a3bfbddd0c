from games import noise


def maxn(path, player):
    if len(path) == 5:
        return [noise(path, seat) for seat in range(3)]
    best = None
    for move in "abc":
        scores = maxn(path + move, (player + 1) % 3)
        if best is None or scores[player] > best[player]:
            best = scores
    return best


print(maxn("", 0))
