from games import noise


def step(path, depth):
    if depth == 0:
        return noise(path)
    return max(shoot(path + square, depth) for square in "ab")


def shoot(path, depth):
    return max(-step(path + square, depth - 1) for square in "xyz")


print(step("", 3))
