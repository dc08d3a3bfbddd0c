from games import three


class Game:
    def __init__(self):
        self.cells = list("O   X   O")
        self.winner = None

    def place(self, square, letter):
        self.cells[square] = letter
        if three(self.cells):
            self.winner = letter

    def lift(self, square):
        self.cells[square] = " "
        self.winner = None

    def lowest(self, a, b):
        if self.winner or " " not in self.cells:
            return self.final()
        for square in [i for i, cell in enumerate(self.cells) if cell == " "]:
            self.place(square, "O")
            b = min(b, self.highest(a, b))
            self.lift(square)
            if b <= a:
                return a
        return b

    def highest(self, a, b):
        if self.winner or " " not in self.cells:
            return self.final()
        for square in [i for i, cell in enumerate(self.cells) if cell == " "]:
            self.place(square, "X")
            a = max(a, self.lowest(a, b))
            self.lift(square)
            if a >= b:
                return b
        return a

    def final(self):
        return {"X": 1, "O": -1, None: 0}[self.winner] * (1 + self.cells.count(" "))

    def computer_turn(self):
        record, label = -100, 0
        for square in range(9):
            if self.cells[square] != " ":
                continue
            self.place(square, "X")
            value = self.lowest(record, 100)
            self.lift(square)
            if value > record:
                record, label = value, square + 1
        self.place(label - 1, "X")
        print("square", label)


Game().computer_turn()
