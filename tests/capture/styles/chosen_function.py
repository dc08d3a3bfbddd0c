import functools

from games import noise


@functools.cache
def solve(coins, first):
    if len(coins) <= 2:
        return noise(coins)
    choose = max if first else min
    return choose(solve(rest, not first) for rest in (coins[1:], coins[:-1], coins[2:]))


def options(coins):
    return {"left": coins[1:], "right": coins[:-1], "two": coins[2:]}


def decide(coins):
    values = {name: solve(rest, False) for name, rest in options(coins).items()}
    return max(values, key=values.get)


print(decide(tuple(range(10))))
