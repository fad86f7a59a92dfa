// Sends the numbers below the one in its input, and expects each one back.
#include <stdio.h>

int main(int argc, char **argv) {
    int count, reply;
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%d", &count) != 1) return 3;
    for (int sent = 0; sent < count; sent++) {
        printf("%d\n", sent);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != sent) return 1;
    }
    return 0;
}
