COINS = [3, 9, 1, 2, 7, 4, 8, 5]


def margin(left, right):
    if left > right:
        return 0
    return max(COINS[left] - margin(left + 1, right), COINS[right] - margin(left, right - 1))


print(margin(0, len(COINS) - 1))
