import chess

VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 320, chess.ROOK: 500, chess.QUEEN: 900, chess.KING: 0}
board = chess.Board()


def evaluate_board():
    total = sum((VALUES[p.piece_type] + chess.square_rank(s)) * (1 if p.color else -1) for s, p in board.piece_map().items())
    return total if board.turn else -total


def quiesce(alpha, beta):
    stand_pat = evaluate_board()
    if stand_pat >= beta:
        return beta
    if alpha < stand_pat:
        alpha = stand_pat
    for move in board.legal_moves:
        if board.is_capture(move):
            board.push(move)
            score = -quiesce(-beta, -alpha)
            board.pop()
            if score >= beta:
                return beta
            if score > alpha:
                alpha = score
    return alpha


def alphabeta(alpha, beta, depthleft):
    bestscore = -9999
    if depthleft == 0:
        return quiesce(alpha, beta)
    for move in board.legal_moves:
        board.push(move)
        score = -alphabeta(-beta, -alpha, depthleft - 1)
        board.pop()
        if score >= beta:
            return score
        if score > bestscore:
            bestscore = score
        if score > alpha:
            alpha = score
    return bestscore


def selectmove(depth):
    bestMove, bestValue = chess.Move.null(), -99999
    alpha, beta = -100000, 100000
    for move in board.legal_moves:
        board.push(move)
        boardValue = -alphabeta(-beta, -alpha, depth - 1)
        if boardValue > bestValue:
            bestValue, bestMove = boardValue, move
        if boardValue > alpha:
            alpha = boardValue
        board.pop()
    return bestMove


for fen in ("4k3/2p5/3p1n2/4P3/3P4/2N5/8/4K3 w - - 0 1", "6k1/5p2/2n3p1/3P3P/1B6/8/8/6K1 b - - 0 1", "8/3k4/2p1p3/3p4/2P1P3/1N6/8/K7 w - - 0 1"):
    board.set_fen(fen)
    print(selectmove(2))
