/* A small Kalah engine that prints its search for treeviz: negamax with deepening, null moves,
 * reductions, futility and quiescence.
 *
 *     cc -o kalah kalah.c && ./kalah | treeviz check -
 *
 * Compile it with -DFAULTY to see what the checker says of a window that is not exchanged.
 */
#include "treeviz.h"

enum { PITS = 6, STORE = PITS, RING = 2 * PITS + 1, INFINITE = 1000, FUTILITY_MARGIN = 6, LAST_DEPTH = 6 };

typedef struct {
    int seeds[2][PITS + 1];
    int mover;
} Position;

static const char *const PIT_NAMES[PITS] = {"0", "1", "2", "3", "4", "5"};

static int in_pits(const int *row) {
    int sum = 0;
    for (int pit = 0; pit < PITS; pit++) sum += row[pit];
    return sum;
}

static int is_over(const Position *position) { return !in_pits(position->seeds[0]) || !in_pits(position->seeds[1]); }

static int margin(const Position *position) {
    const int *own = position->seeds[position->mover], *other = position->seeds[!position->mover];
    return own[STORE] - other[STORE] + (is_over(position) ? in_pits(own) - in_pits(other) : 0);
}

static Position sow(Position position, int pit) {
    int *own = position.seeds[position.mover], *other = position.seeds[!position.mover];
    int hand = own[pit];
    for (own[pit] = 0; hand; hand--) {
        pit = (pit + 1) % RING;
        ++*(pit <= STORE ? &own[pit] : &other[pit - STORE - 1]);
    }
    if (pit < STORE && own[pit] == 1 && other[PITS - 1 - pit]) {
        own[STORE] += 1 + other[PITS - 1 - pit];
        own[pit] = other[PITS - 1 - pit] = 0;
    }
    if (pit != STORE) position.mover = !position.mover;
    return position;
}

static int search(const Position *position, const char *move, const char *reason, int depth, int alpha, int beta);

/* A child's value for `mover`, who keeps sign and window on an extra turn. */
static int value_of(const Position *child, int mover, const char *move, const char *reason, int depth, int alpha,
                    int beta) {
    if (child->mover == mover) return search(child, move, reason, depth, alpha, beta);
#ifdef FAULTY
    return -search(child, move, reason, depth, -alpha, -beta);
#else
    return -search(child, move, reason, depth, -beta, -alpha);
#endif
}

static int search(const Position *position, const char *move, const char *reason, int depth, int alpha, int beta) {
    int mover = position->mover, score = margin(position), best = -INFINITE, searched = 0;
    const char *best_move = NULL;
    TV_ENTER(move, mover ? "min" : "max", alpha, beta, depth, reason);
    if (is_over(position)) return TV_EXIT(score, NULL, "game over");

    if (depth <= 0) {
        TV_STAND_PAT(best = score);
        if (best >= beta) return TV_EXIT(best, NULL, "stand-pat");
    } else if (move && !reason && depth >= 3 && score >= beta) {
        Position passed = *position;
        passed.mover = !mover;
        int value = value_of(&passed, mover, "pass", "null move", depth - 3, beta - 1, beta);
        if (value >= beta) return TV_EXIT(value, NULL, "null move");
    }

    for (int pit = PITS - 1; pit >= 0; pit--) {
        if (!position->seeds[mover][pit]) continue;
        if (best > alpha) alpha = best;
        Position child = sow(*position, pit);
        int is_capture = child.seeds[mover][STORE] - position->seeds[mover][STORE] > 2;
        if (depth <= 0 && !is_capture) continue;
        if (depth == 1 && searched && !is_capture && score + FUTILITY_MARGIN <= alpha) {
            TV_PRUNED(PIT_NAMES[pit], "futility");
            continue;
        }
        int is_late = searched++ >= 3 && depth >= 3, value = INFINITE;
        if (is_late) value = value_of(&child, mover, PIT_NAMES[pit], "reduced", depth - 2, alpha, alpha + 1);
        if (value > alpha) {
            value = value_of(&child, mover, PIT_NAMES[pit], is_late ? "re-search" : NULL, depth - 1, alpha, beta);
        }
        if (value > best) best = value, best_move = PIT_NAMES[pit];
        if (best >= beta) {
            if (pit) TV_PRUNED(NULL, NULL);
            break;
        }
    }
    return TV_EXIT(best, best_move, NULL);
}

int main(void) {
    Position start = {{{4, 4, 4, 4, 4, 4, 0}, {4, 4, 4, 4, 4, 4, 0}}, 0};
    tv_open(stdout, "negamax");
    tv_search();
    for (int depth = 1; depth <= LAST_DEPTH; depth++) {
        int value = search(&start, NULL, NULL, depth, -INFINITE, INFINITE);
        printf("depth %d: value %d\n", depth, value); /* treeviz passes over an engine's own output */
    }
    return 0;
}
