#include <unistd.h>

int main(void) {
    static char buffer[128 * 1024];
    for (long length; (length = read(0, buffer, sizeof buffer)) > 0;)
        if (write(1, buffer, length) != length) return 1;
}
