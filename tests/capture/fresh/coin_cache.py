from functools import lru_cache

ROWS = [(8, 15, 3, 7, 9, 2, 11, 4), (5, 1, 20, 6, 2, 13, 7, 3, 9), (4, 4, 17, 1, 12, 30, 2, 6), (9, 2, 1, 14, 6, 25, 3)]


def solve(coins):
    @lru_cache(maxsize=None)
    def margin(left, right, mine):
        if left > right:
            return 0
        if mine:
            return max(coins[left] + margin(left + 1, right, False), coins[right] + margin(left, right - 1, False))
        return min(margin(left + 1, right, True) - coins[left], margin(left, right - 1, True) - coins[right])

    return margin(0, len(coins) - 1, True)


for row in ROWS:
    print(solve(row))
