/* An index that wraps round a byte. LLVM 22's separate-const-offset-from-gep forgets the wrap. */
static int cells[512];
static volatile unsigned char position = 100;

__attribute__((noinline)) void mark(int *ring, unsigned char at) {
    ring[(unsigned char)(at + 200)] = 1;
}

int main(void) {
    mark(cells, position);
    return cells[44] != 1;
}
