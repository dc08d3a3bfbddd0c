"""Deepening that keeps its best move first in the list, on a row of coins that is played and taken back."""


class Row:
    def __init__(self, coins):
        self.coins, self.taken, self.lead = coins, 0, 0

    def moves(self):
        return list(range(1, min(len(self.coins) - self.taken, 3) + 1))

    def play(self, count):
        self.lead = -self.lead - sum(self.coins[self.taken : self.taken + count])
        self.taken += count

    def back(self, count):
        self.taken -= count
        self.lead = -self.lead - sum(self.coins[self.taken : self.taken + count])


def search(row, depth, alpha, beta):
    if depth == 0 or not row.moves():
        return row.lead
    for count in row.moves():
        row.play(count)
        value = -search(row, depth - 1, -beta, -alpha)
        row.back(count)
        if value >= beta:
            return beta
        alpha = max(alpha, value)
    return alpha


def decide(row):
    order = row.moves()
    for depth in range(1, 5):
        record = -99
        for count in order[:]:
            row.play(count)
            value = -search(row, depth, -99, -record)
            row.back(count)
            if value > record:
                record = value
                order.remove(count)
                order.insert(0, count)
    return order[0]


print(decide(Row((3, -1, 4, -6, 5, 9, -2, 7))))
