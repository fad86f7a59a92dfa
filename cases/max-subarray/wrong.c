// Wrong: the sum is kept in 32 bits.
#include <stdio.h>

int main(void) {
    int tests, n, item;
    for (scanf("%d", &tests); tests--;) {
        int best = -1000000000, ending = 0;
        for (scanf("%d", &n); n--;) {
            scanf("%d", &item);
            ending = (ending > 0 ? ending : 0) + item;
            if (ending > best) best = ending;
        }
        printf("%d\n", best);
    }
}
