"""Collects a record for each move, and picks among them in a second loop. Then the same on a tree that is given."""

COINS = (3, -1, 4, -6, 5, 9, -2)


def play(taken, lead, ours):
    counts = [count for count in (2, 1, 3) if taken + count <= len(COINS)]
    if not counts:
        return {"score": lead}
    moves = []
    for i in range(len(counts)):
        move = {}
        move["count"] = counts[i]
        gain = sum(COINS[taken : taken + counts[i]])
        reply = play(taken + counts[i], lead + gain if ours else lead - gain, not ours)
        move["score"] = reply["score"]
        moves.append(move)
    if ours:
        record = -1000
        for i in range(len(moves)):
            if moves[i]["score"] > record:
                record, best = moves[i]["score"], i
    else:
        record, best = 1000, 0
        for i in range(len(moves)):
            if moves[i]["score"] < record:
                record, best = moves[i]["score"], i
    return moves[best]


class Node:
    def __init__(self, name, below):
        is_leaf = isinstance(below, int)
        self.name, self.value = name, below if is_leaf else None
        self.children = [] if is_leaf else [Node(f"{name}{place}", part) for place, part in enumerate(below)]


def back_up(node, ours):
    if not node.children:
        return node.value
    for child in node.children:
        child.value = back_up(child, not ours)
    if ours:
        return max(each.value for each in node.children)
    return min(each.value for each in node.children)


def pick(root):
    for child in root.children:
        child.value = back_up(child, False)
    return max(root.children, key=lambda each: each.value)


print([play(taken, 0, True) for taken in range(4)], pick(Node("n", [[[2, 1], [4, 6]], [[3, 0], 12], [14, 5]])).name)
