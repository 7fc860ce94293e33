/* The baseline for deep search: alpha-beta with `exponential`'s values, as one would write it in C.
 * It keeps each line's counts, sorts the moves once by their gains, and tries killer moves first.
 *
 * Usage: alpha_beta SIDE K DEPTH. Reads positions, and prints the first best cell of each. */
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1024, MOST_K = 8, FACTOR = 5 };
static const long WIN = 1L << 40, BEYOND = 1L << 50;

static int side, k, depth, empty_count, order[CELLS], killer[16];
static int through[CELLS][4 * MOST_K], through_count[CELLS];
static unsigned char counts[4 * CELLS][2], taken[CELLS];
static long gains[MOST_K + 1][MOST_K + 1], promise[CELLS];

static long line_value(int mine, int theirs) {
    long power = 1;
    for (int n = 0; n < mine + theirs; n++) power *= FACTOR;
    return !mine == !theirs ? 0 : mine ? power : -power;
}

static void set_up(void) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int cell = 0, line = 0; cell < side * side; cell++)
        for (int way = 0; way < 4; way++) {
            int down = steps[way][0], across = steps[way][1];
            int row = cell / side + (k - 1) * down, col = cell % side + (k - 1) * across;
            if (row >= side || col < 0 || col >= side) continue;
            for (int n = 0, at = cell; n < k; n++, at += down * side + across)
                through[at][through_count[at]++] = line;
            line++;
        }
    for (int mine = 0; mine < k; mine++)
        for (int theirs = 0; theirs < k; theirs++)
            gains[mine][theirs] = line_value(mine + 1, theirs) - line_value(mine, theirs);
    gains[k - 1][0] = WIN;
}

static inline long gain(int mover, int cell) {
    long sum = 0;
    for (int n = 0; n < through_count[cell]; n++) {
        const unsigned char *count = counts[through[cell][n]];
        sum += gains[count[mover]][count[!mover]];
    }
    return sum;
}

static inline void mark(int mover, int cell, int sign) {
    taken[cell] += sign;
    for (int n = 0; n < through_count[cell]; n++) counts[through[cell][n]][mover] += sign;
}

/* The mover's score after `cell`, on a board that was worth `value` to it. */
static inline long score(int mover, int cell, int ply, long value, long alpha, long beta);

static long search(int mover, int ply, long value, long alpha, long beta) {
    long best = -BEYOND, soonest_win = WIN * (depth - ply);
    int first = killer[ply];
    if (beta > soonest_win) beta = soonest_win;
    for (int place = -1; place < empty_count && best < beta; place++) {
        int cell = place < 0 ? first : order[place];
        if (taken[cell] || (place >= 0 && cell == first)) continue;
        long found = score(mover, cell, ply, value, alpha > best ? alpha : best, beta);
        if (found > best) best = found, killer[ply] = cell;
    }
    return best;
}

static inline long score(int mover, int cell, int ply, long value, long alpha, long beta) {
    long gained = gain(mover, cell);
    if (gained >= WIN) return WIN * (depth - ply);
    if (ply + 1 == empty_count) return 0;
    if (ply + 1 == depth) return value + gained;
    mark(mover, cell, 1);
    long found = -search(!mover, ply + 1, -(value + gained), -beta, -alpha);
    mark(mover, cell, -1);
    return found;
}

static int by_promise(const void *a, const void *b) {
    long first = promise[*(const int *)a], second = promise[*(const int *)b];
    return (first < second) - (first > second);
}

static int choose(const char *signs) {
    long for_x = 0, best = -BEYOND;
    int chosen = 0;
    empty_count = 0;
    for (int cell = 0; cell < side * side; cell++) {
        int is_nought = signs[cell] == 'O';
        if (signs[cell] == '.') order[empty_count++] = cell;
        else for_x += (is_nought ? -1 : 1) * gain(is_nought, cell), mark(is_nought, cell, 1);
    }
    int mover = (side * side - empty_count) % 2;
    for (int n = 0; n < empty_count; n++) promise[order[n]] = gain(0, order[n]) + gain(1, order[n]);
    qsort(order, empty_count, sizeof *order, by_promise);
    for (int ply = 0; ply < depth; ply++) killer[ply] = order[0];
    for (int n = 0; n < empty_count; n++) {
        long found = score(mover, order[n], 0, mover ? -for_x : for_x, best - 1, BEYOND);
        if (found > best || (found == best && order[n] < chosen)) best = found, chosen = order[n];
    }
    for (int cell = 0; cell < side * side; cell++)
        if (taken[cell]) mark(signs[cell] == 'O', cell, -1);
    return chosen;
}

int main(int count, char **arguments) {
    char signs[CELLS + 1];
    if (count != 4) return 2;
    side = atoi(arguments[1]), k = atoi(arguments[2]), depth = atoi(arguments[3]);
    set_up();
    while (scanf("%1024s", signs) == 1) printf("%d\n", choose(signs) + 1);
}
