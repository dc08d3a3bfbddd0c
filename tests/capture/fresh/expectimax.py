from statistics import mean

ROWS = [(8, 15, 3, 7, 9, 2, 11, 4), (5, 1, 20, 6, 2, 13, 7, 3, 9), (4, 4, 17, 1, 12, 30, 2, 6), (9, 2, 1, 14, 6, 25, 3)]


def children(row):
    yield "left", row[0], row[1:]
    yield "right", row[-1], row[:-1]


def value(row, lead, agent):
    if not row:
        return lead
    if agent == 0:
        return max(value(rest, lead + coin, 1) for _, coin, rest in children(row))
    return mean(value(rest, lead - coin, 0) for _, coin, rest in children(row))


for row in ROWS:
    print(max((value(rest, coin, 1), end) for end, coin, rest in children(row)))
