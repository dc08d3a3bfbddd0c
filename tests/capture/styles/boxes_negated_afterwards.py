from games import Boxes


def worth(position, depth):
    if depth == 0 or not position.free():
        return position.estimate() * (1 if position.player == "A" else -1)
    best = None
    for edge in position.free():
        following = position.after(edge)
        value = worth(following, depth - 1)
        if following.player != position.player:
            value = -value
        if best is None or value > best:
            best = value
    return best


def pick(position):
    ranked = []
    for edge in position.free():
        following = position.after(edge)
        sign = 1 if following.player == position.player else -1
        ranked.append((sign * worth(following, 3), edge))
    return max(ranked)


print(pick(Boxes()))
