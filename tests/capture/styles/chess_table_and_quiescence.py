"""Deepening with a table whose key joins transpositions that differ in the fifty-move count."""

import chess

table = {}


def material(board):
    return sum(piece.piece_type * (1 if piece.color == board.turn else -1) for piece in board.piece_map().values())


def settle(board, alpha, beta):
    best = material(board)
    if best >= beta:
        return best
    for move in board.generate_legal_captures():
        board.push(move)
        best = max(best, -settle(board, -beta, -max(alpha, best)))
        board.pop()
        if best >= beta:
            break
    return best


def search(board, depth, alpha, beta):
    if depth == 0:
        return settle(board, alpha, beta)
    key = board.epd()
    if key in table:
        draft, low, high = table[key]
        if draft >= depth and (low >= beta or low == high):
            return low
        if draft >= depth and high <= alpha:
            return high
    best = -90
    for move in board.legal_moves:
        board.push(move)
        best = max(best, -search(board, depth - 1, -beta, -max(alpha, best)))
        board.pop()
        if best >= beta:
            break
    table[key] = depth, best if best > alpha else -99, best if best < beta else 99
    return best


print([search(chess.Board("7k/7p/8/3p4/3P4/2N5/7P/7K w - - 0 1"), depth, -99, 99) for depth in (1, 2, 3, 4)])
