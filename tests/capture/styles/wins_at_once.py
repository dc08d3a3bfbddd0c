import numpy as np


def has_line(grid, mark):
    same = grid == mark
    return same.all(0).any() or same.all(1).any() or same.diagonal().all() or same[::-1].diagonal().all()


def search(grid, mark, alpha, beta):
    empty = [tuple(cell) for cell in np.argwhere(grid == 0)]
    if not empty:
        return np.int64(0), None
    best, where = -99, None
    for cell in empty:
        grid[cell] = mark
        if has_line(grid, mark):
            grid[cell] = 0
            return len(empty), cell
        score = -search(grid, 3 - mark, -beta, -max(alpha, best))[0]
        grid[cell] = 0
        if score > best:
            best, where = score, cell
        if best >= beta:
            break
    return best, where


value, cell = search(np.array([[1, 0, 0], [0, 0, 2], [0, 0, 0]]), 1, -99, 99)
print(int(value), int(cell[0]), int(cell[1]))
