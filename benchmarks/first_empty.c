/* The simplest bot on the `line` protocol: it plays the first empty cell. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char question[2048];
    while (fgets(question, sizeof question, stdin)) {
        int cell = 1;
        for (char *sign = strchr(question, ' ') + 1; *sign != '.'; sign++) cell += *sign != '/';
        printf("%d\n", cell);
        fflush(stdout);
    }
}
