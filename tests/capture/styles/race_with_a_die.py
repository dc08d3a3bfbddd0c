"""Expectimax for two, in one function and in three; and for one, with a switch that is no turn."""


def race(white, black, whites, rolled, depth):
    if white >= 7 and whites:
        return 50
    if black >= 7 and not whites:
        return -50
    if depth == 0:
        return white - black
    if not rolled:
        return sum(race(white, black, whites, die, depth) for die in (1, 2, 3)) / 3
    steps = [(rolled, 0), (1, -1)] if whites else [(0, rolled), (-1, 1)]
    values = [race(white + own, black + other, not whites, 0, depth - 1) for own, other in steps]
    return max(values) if whites else min(values)


def throw(lead, first, depth):
    if depth == 0:
        return lead
    return sum((attack if first else defend)(lead, die, depth) for die in (1, 4)) / 2


def attack(lead, die, depth):
    return max(throw(lead + step, False, depth - 1) for step in (die, 2))


def defend(lead, die, depth):
    return min(throw(lead - step, True, depth - 1) for step in (die, 3))


def alone(purse, doubled, rolled, depth):
    if depth == 0:
        return purse * (2 if doubled else 1)
    if not rolled:
        return sum(alone(purse, doubled, die, depth) for die in (-2, 3)) / 2
    return max(alone(purse + gain, not doubled, 0, depth - 1) for gain in (rolled, 0))


print(race(4, 5, True, 2, 4), attack(0, 1, 3), alone(0, False, 3, 3))
