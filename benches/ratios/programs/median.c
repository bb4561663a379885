/* Reads a length and that many numbers, and prints their median. */
#include <stdio.h>
#include <stdlib.h>

static int values[200000];

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    int length;
    if (scanf("%d", &length) != 1) return 1;
    for (int index = 0; index < length; index++)
        if (scanf("%d", values + index) != 1) return 1;
    qsort(values, length, sizeof *values, compare);
    printf("%d\n", values[length / 2]);
}
