/* list N SEED: prints N, and N numbers from 1 to 10^9. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    if (count != 3) return 2;
    int length = atoi(words[1]);
    srand(atoi(words[2]));
    printf("%d\n", length);
    for (int left = length; left > 0; left--) printf("%d%c", rand() % 1000000000 + 1, left > 1 ? ' ' : '\n');
}
