import random

from games import Boxes


class Outcome:
    __slots__ = ("edge", "examined", "points")

    def __init__(self, edge, points, examined):
        self.edge, self.points, self.examined = edge, points, examined


def minimax(position, depth):
    if depth == 0 or not position.free():
        return Outcome(None, position.estimate(), 1)
    outcomes = []
    for edge in position.free():
        below = minimax(position.after(edge), depth - 1)
        outcomes.append(Outcome(edge, below.points, below.examined))
    random.shuffle(outcomes)
    if position.player == "A":
        best = max(outcomes, key=lambda outcome: outcome.points)
    else:
        best = min(outcomes, key=lambda outcome: outcome.points)
    return Outcome(best.edge, best.points, 1 + sum(outcome.examined for outcome in outcomes))


random.seed(4)
answer = minimax(Boxes(player="B"), 3)
print(answer.edge, answer.points, answer.examined)
