/* floor COUNT INPUT PROGRAM: the least that running a program COUNT times can cost. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count != 4) return 2;
    for (int left = atoi(words[1]); left > 0; left--) {
        char output[4096];
        int ends[2], status, input = open(words[2], O_RDONLY);
        if (input < 0 || pipe(ends)) return 1;
        if (!vfork()) {
            dup2(input, 0), dup2(ends[1], 1);
            execve(words[3], words + 3, NULL);
            _exit(127);
        }
        close(input), close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) {}
        close(ends[0]);
        if (wait(&status) < 0 || status) return 1;
    }
}
