/* treeviz.h: print a search as treeviz JSON Lines. C99 or C++; MIT licence.
 *
 * Call tv_open once, and tv_search before each decision. Then, in the search function: TV_ENTER at the
 * top, TV_EXIT on each return, TV_PRUNED for a move that is skipped. Any text argument may be NULL.
 * Until tv_open is called, nothing is printed. Include it in one file, and record from one thread.
 */
#ifndef TREEVIZ_H
#define TREEVIZ_H

#include <stdio.h>

static FILE *tv_out;

/* `convention` is "minimax" (all numbers are the root's) or "negamax" (each node's are its mover's). */
static inline void tv_open(FILE *out, const char *convention) {
    tv_out = out;
    fprintf(out, "{\"convention\": \"%s\"}\n", convention);
}

/* The roots that follow are the passes of one search. */
static inline void tv_search(void) {
    if (tv_out) fputs("{\"search\": {}}\n", tv_out);
}

/* `side` is "max", "min" or "chance"; NULL alternates. `reason` is such as "null move" or "reduced". */
#define TV_ENTER(move, side, alpha, beta, depth, reason) \
    tv_enter(move, side, alpha, beta, depth, reason, __FILE__, __LINE__)

/* Straight after TV_ENTER: the node's own score, which quiescence may keep. */
#define TV_STAND_PAT(value) tv_event("LEAF", NULL, NULL, value, "stand-pat", __FILE__, __LINE__)

/* Gives `value` back. A node with no children is a leaf. `reason` is such as "table hit" or "aborted". */
#define TV_EXIT(value, best, reason) tv_event("EXIT", "best", best, value, reason, __FILE__, __LINE__)

/* A NULL move skips all the rest. A NULL reason is a cutoff; forward pruning says "futility". */
#define TV_PRUNED(move, reason) tv_pruned(move, reason, __FILE__, __LINE__)

static inline void tv_text(const char *key, const char *text) {
    if (!text) return;
    fprintf(tv_out, ", \"%s\": \"", key);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') fprintf(tv_out, "\\u%04x", *text);
        else fputc(*text, tv_out);
    }
    fputc('"', tv_out);
}

static inline void tv_end(const char *reason, const char *file, int line) {
    tv_text("reason", reason);
    tv_text("file", file);
    fprintf(tv_out, ", \"line\": %d}\n", line);
}

static inline void tv_enter(const char *move, const char *side, double alpha, double beta, int depth,
                            const char *reason, const char *file, int line) {
    if (!tv_out) return;
    fprintf(tv_out, "{\"event\": \"ENTER\", \"alpha\": %.17g, \"beta\": %.17g, \"depth\": %d", alpha, beta, depth);
    tv_text("move", move);
    tv_text("side", side);
    tv_end(reason, file, line);
}

static inline double tv_event(const char *event, const char *move_key, const char *move, double value,
                              const char *reason, const char *file, int line) {
    if (!tv_out) return value;
    fprintf(tv_out, "{\"event\": \"%s\", \"value\": %.17g", event, value);
    tv_text(move_key, move);
    tv_end(reason, file, line);
    return value;
}

static inline void tv_pruned(const char *move, const char *reason, const char *file, int line) {
    if (!tv_out) return;
    fputs("{\"event\": \"PRUNED\"", tv_out);
    tv_text("move", move);
    tv_end(reason, file, line);
}

#endif
