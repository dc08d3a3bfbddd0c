def bites(rows):
    for row, length in enumerate(rows):
        for column in range(1 if row == 0 else 0, length):
            yield tuple(min(size, column) if index >= row else size for index, size in enumerate(rows))


def wins(rows):
    for rest in bites(rows):
        if not wins(rest):
            return True
    return False


print(wins((3, 3, 2)))
