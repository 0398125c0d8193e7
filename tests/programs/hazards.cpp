// What a pass that moves or merges code can get wrong: traps, overflow promises, volatile and atomic
// accesses, exceptions, computed jumps and loops with two ways in. Each function prints its result.
#include <atomic>
#include <climits>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <sys/mman.h>

static volatile int zero = 0, one = 1, many = 9, huge = INT_MAX;
static int destroyed;

struct Noisy {
    int weight;
    ~Noisy() { destroyed = (destroyed * 3 + weight) % 1000; }
};

static int refuse_zero(int divisor) {
    if (divisor == 0)
        throw std::runtime_error("zero");
    return divisor;
}

static int divide_behind_throw(int a, int b, int turns) {
    int total = 0;
    for (int i = 0; i < turns; i++) {
        try {
            Noisy guard{i};
            total += i * a;
            total += refuse_zero(b) * a;
            total += a / b + a % b;
        } catch (const std::exception &) {
            total += i * a + 1;
        }
    }
    return total;
}

static std::jmp_buf escape;

static void leave_if(bool condition) {
    if (condition)
        std::longjmp(escape, 1);
}

static int load_behind_jump(const int *pointer, int turns) {
    int total = 0;
    if (turns > 100)
        total = *pointer;
    do {
        leave_if(pointer == nullptr);
        total += *pointer;
    } while (--turns > 0);
    return total;
}

static int jump_out(const int *pointer) {
    return setjmp(escape) ? -1 : load_behind_jump(pointer, many);
}

// The signed sum would overflow, but only the unsigned one is computed then.
static int promises(int a, int b, bool small) {
    int first = small ? a + b : (int)((unsigned)a + (unsigned)b);
    int second = (int)((unsigned)a + (unsigned)b);
    return (first > a) + 2 * (second > a) + 4 * (second < 0);
}

static long long wrapping_counter(unsigned from, int turns) {
    long long total = 0;
    for (unsigned i = from; turns-- > 0; i++)
        total += (long long)(int)i * 5 + (int)(i * 7u);
    return total;
}

// Every access to the guarded page is counted, and the first of them opens it.
static volatile int *guarded;
static volatile std::sig_atomic_t faults;
static std::atomic<int> flag;
static int published;

static void on_fault(int) {
    faults = faults + 1;
    published = 40;
    flag.store(1, std::memory_order_release);
    mprotect((void *)guarded, 1, PROT_READ | PROT_WRITE);
}

static int accesses(int turns) {
    int before = published + flag.load(std::memory_order_acquire);
    for (int i = 0; i < turns; i++) {
        (void)*guarded;
        before += flag.fetch_add(2) + flag.fetch_add(2);
        std::atomic_signal_fence(std::memory_order_seq_cst);
        before += published;
    }
    return before + faults;
}

static int overlapping(int *first, int *second, short *__restrict other, int turns) {
    int total = 0;
    do {
        total += *first;
        *other = (short)total;
        *second += *first + 1;
        total += *first;
    } while (--turns > 0);
    return total + *other;
}

static int two_ways_in(int a, int b, int turns) {
    int total = 0;
    if (a > b)
        goto middle;
    while (turns > 0) {
        total += a * b + turns * 3;
    middle:
        total ^= a * b + turns * 3;
        turns--;
    }
    return total;
}

static int threaded(int a, int turns) {
    static void *const labels[] = {&&add, &&multiply, &&done};
    int total = 1;
add:
    total += a * 3;
    goto *labels[turns-- > 0 ? turns % 2 : 2];
multiply:
    total = total * 2 + a * 3;
    goto *labels[turns-- > 0 ? turns % 2 : 2];
done:
    return total + a * 3;
}

static int cases(int turns) {
    int x = 1, y = 2;
    for (int i = 0; i < turns; i++) {
        switch (i % 5) {
        case 0:
        case 3:
            continue;
        case 1: {
            int held = x;
            x = y;
            y = held;
            break;
        }
        case 2:
            x += i * 4;
            [[fallthrough]];
        default:
            y += i * 4;
        }
    }
    return x * 100 + y;
}

int main() {
    guarded = (int *)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    (void)std::signal(SIGSEGV, on_fault);
    int touched = accesses(many);
    (void)std::signal(SIGSEGV, SIG_DFL);
    int cell = 3;
    short other = 0;
    std::printf("%d %d ", divide_behind_throw(7, zero, many), divide_behind_throw(7, one + 1, many));
    std::printf("%d %d %d %d\n", destroyed, jump_out(nullptr), jump_out(&cell), touched);
    std::printf("%d %d %lld ", promises(huge, one, zero), promises(many, one, one), wrapping_counter(huge - 3, many));
    std::printf("%d %d %d ", overlapping(&cell, &cell, &other, many), two_ways_in(many, one, many), two_ways_in(one, many, many));
    std::printf("%d %d\n", threaded(many, many), cases(many + many));
}
