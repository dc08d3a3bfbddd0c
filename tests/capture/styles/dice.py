from games import noise


def expecti(path, kind, depth):
    if depth == 0:
        return noise(path)
    if kind == "chance":
        following = "min" if depth % 4 == 1 else "max"
        return sum(expecti(path + face, following, depth - 1) for face in "123") / 3
    values = [expecti(path + move, "chance", depth - 1) for move in "ab"]
    if kind == "max":
        return max(values)
    return min(values)


print(round(expecti("", "max", 6), 3))
