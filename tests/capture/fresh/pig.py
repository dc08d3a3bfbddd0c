GOAL = 14


def expectiminimax(me, you, pot, node, mine, depth):
    if me + (pot if mine else 0) >= GOAL:
        return 100
    if you + (0 if mine else pot) >= GOAL:
        return -100
    if depth == 0:
        return me - you + (pot if mine else -pot) / 2
    if node == "chance":
        total = 0
        for die in range(1, 5):
            if die == 1:
                total += expectiminimax(me, you, 0, "choice", not mine, depth - 1) / 4
            else:
                total += expectiminimax(me, you, pot + die, "choice", mine, depth - 1) / 4
        return total
    values = []
    for action in ("roll", "hold"):
        if action == "roll":
            values.append(expectiminimax(me, you, pot, "chance", mine, depth))
        else:
            values.append(expectiminimax(me + pot * mine, you + pot * (not mine), 0, "choice", not mine, depth - 1))
    return max(values) if mine else min(values)


for pot in (0, 4, 9):
    print(round(expectiminimax(2, 5, pot, "choice", True, 4), 3))
