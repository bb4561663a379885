/* Accepts a length and that many numbers from 1 to 10^9. */
#include <stdio.h>

int main(void) {
    int length, value;
    if (scanf("%d", &length) != 1) return 1;
    while (length--)
        if (scanf("%d", &value) != 1 || value < 1 || value > 1000000000) return 1;
}
