// An `operator new` of the file's own sees what its caller has just stored.
#include <cstdlib>

static int mode;
static int seen;

__attribute__((noinline)) void *operator new(std::size_t size) {
    seen += mode;
    return std::malloc(size);
}

int *volatile kept;

int main() {
    mode = 3;
    kept = new int;
    mode = 0;
    return seen != 3;
}
