"""A small, sound python-chess engine: negamax, captures first, and quiescence. It knows nothing of treeviz.

python chess_engine.py [--fen FEN] [--depth N]
"""

import argparse
from collections.abc import Iterable

import chess

WORTH = {chess.PAWN: 100, chess.KNIGHT: 320, chess.BISHOP: 330, chess.ROOK: 500, chess.QUEEN: 900, chess.KING: 0}
MATE = 100_000
FRENCH_DEFENCE = "rnbqkbnr/ppp2ppp/4p3/3p4/3PP3/8/PPP2PPP/RNBQKBNR w KQkq - 0 3"


def evaluate(board: chess.Board) -> int:
    """Material and the centre, for the side to move."""
    score = 0
    for piece, worth in WORTH.items():
        score += worth * (len(board.pieces(piece, board.turn)) - len(board.pieces(piece, not board.turn)))
    score += 15 * chess.popcount(board.occupied_co[board.turn] & chess.BB_CENTER)
    return score - 15 * chess.popcount(board.occupied_co[not board.turn] & chess.BB_CENTER)


def promise(board: chess.Board, move: chess.Move) -> int:
    """Captures first: the most valuable victim, by the least valuable attacker."""
    if not board.is_capture(move):
        return 0
    attacker, victim = (board.piece_type_at(square) or chess.PAWN for square in (move.from_square, move.to_square))
    return 10 * WORTH[victim] - WORTH[attacker]


def ordered(board: chess.Board, moves: Iterable[chess.Move]) -> list[chess.Move]:
    return sorted(moves, key=lambda move: promise(board, move), reverse=True)


def quiesce(board: chess.Board, alpha: int, beta: int) -> int:
    best = evaluate(board)
    if best >= beta:
        return best
    alpha = max(alpha, best)
    for move in ordered(board, board.generate_legal_captures()):
        board.push(move)
        score = -quiesce(board, -beta, -alpha)
        board.pop()
        best = max(best, score)
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best


def negamax(board: chess.Board, depth: int, alpha: int, beta: int) -> int:
    if depth == 0:
        return quiesce(board, alpha, beta)
    moves = ordered(board, board.legal_moves)
    if not moves:
        return -MATE - depth if board.is_check() else 0
    best = -2 * MATE
    for move in moves:
        board.push(move)
        score = -negamax(board, depth - 1, -beta, -alpha)
        board.pop()
        best = max(best, score)
        alpha = max(alpha, score)
        if alpha >= beta:
            break
    return best


def choose(board: chess.Board, depth: int) -> tuple[chess.Move | None, int]:
    choice, alpha = None, -2 * MATE
    for move in ordered(board, board.legal_moves):
        board.push(move)
        score = -negamax(board, depth - 1, -2 * MATE, -alpha)
        board.pop()
        if score > alpha:
            choice, alpha = move, score
    return choice, alpha


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose one chess move.")
    parser.add_argument("--fen", default=FRENCH_DEFENCE)
    parser.add_argument("--depth", type=int, default=2)
    arguments = parser.parse_args()
    move, score = choose(chess.Board(arguments.fen), arguments.depth)
    print("bestmove", move, "score", score)


if __name__ == "__main__":
    main()
