"""Lowers beta to the best score that is still possible, and keeps upper bounds in a table."""

upper = {}


def best_case(heaps):
    return sum(heaps)


def solve(heaps, alpha, beta):
    if not any(heaps):
        return -1
    most = best_case(heaps)
    if heaps in upper:
        most = upper[heaps]
    if most < beta:
        beta = most
        if alpha >= beta:
            return beta
    for index, size in enumerate(heaps):
        for left in range(size):
            value = -solve((*heaps[:index], left, *heaps[index + 1 :]), -beta, -alpha)
            if value >= beta:
                return value
            alpha = max(alpha, value)
    upper[heaps] = alpha
    return alpha


def flagged(heap, maximising, alpha, beta):
    if heap == 0:
        return -1 if maximising else 1
    most = best_case([heap, 2])
    beta = min(beta, most)
    best = -99 if maximising else 99
    for take in range(1, min(heap, 3) + 1):
        value = flagged(heap - take, not maximising, alpha, beta)
        if maximising:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best


print(solve((2, 3, 4), -20, 20), flagged(8, True, -20, 20))
