/* Memory that changes its type. LLVM 22's back end drops the last store as a repeat, and then
 * trusts the type of the one before it. */
#include <stdlib.h>

__attribute__((noinline)) long retype(void *first, void *second) {
    *(long *)first = 100;
    *(long long *)second = 200;
    *(long *)second = 200;
    return *(long *)first;
}

int main(void) {
    void *cell = malloc(sizeof(long long));
    return cell && retype(cell, cell) != 200;
}
