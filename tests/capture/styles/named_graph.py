GRAPH = {"A": "BCD", "B": "EF", "C": "GH", "D": "IJ", "E": "KL", "F": "MN", "G": "OP", "H": "QR", "I": "ST", "J": "UV"}
LEAVES = dict(zip("KLMNOPQRSTUV", [4, 6, 7, 9, 1, 2, 0, 1, 8, 5, 9, 3], strict=True))
seen = []


def height(node):
    return 0 if node in LEAVES else 1 + max(height(child) for child in GRAPH[node])


def prune(node, maximum, window):
    seen.append(node)
    if node in LEAVES:
        return LEAVES[node]
    low, high = window
    for child in GRAPH[node]:
        value = prune(child, not maximum, (low, high))
        if maximum:
            low = max(low, value)
        else:
            high = min(high, value)
        if low >= high:
            break
    return low if maximum else high


print(height("A"), prune("A", True, (-99, 99)), len(seen))
