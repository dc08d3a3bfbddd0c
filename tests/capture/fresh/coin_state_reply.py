from collections import deque

ROWS = [(8, 15, 3, 7, 9, 2, 11, 4), (5, 1, 20, 6, 2, 13, 7, 3, 9), (4, 4, 17, 1, 12, 30, 2, 6), (9, 2, 1, 14, 6, 25, 3)]


class CoinGame:
    def __init__(self, coins):
        self.coins = deque(coins)
        self.purse = {"AI": 0, "Human": 0}

    def take(self, end, who):
        coin = self.coins.popleft() if end == "left" else self.coins.pop()
        self.purse[who] += coin
        return coin

    def put_back(self, end, who, coin):
        (self.coins.appendleft if end == "left" else self.coins.append)(coin)
        self.purse[who] -= coin

    def minimax(self, who):
        if not self.coins:
            return {"end": None, "score": self.purse["AI"] - self.purse["Human"]}
        best = {"end": None, "score": -1e9 if who == "AI" else 1e9}
        other = "Human" if who == "AI" else "AI"
        for end in ["left", "right"]:
            coin = self.take(end, who)
            sim = self.minimax(other)
            self.put_back(end, who, coin)
            sim["end"] = sim["end"] or end
            if who == "AI" and sim["score"] > best["score"] or who != "AI" and sim["score"] < best["score"]:
                best = sim
        return best


for row in ROWS:
    print(CoinGame(row).minimax("AI"))
