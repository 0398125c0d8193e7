// RECIPE: module sroa preserve<calls=2> preserve<calls=2>
// CHECK-DAG: define internal i32 @taken(
// CHECK-DAG: define internal i32 @caller(
/* Only x86-64 changes the convention of `split` and `mix`; test_passes.py checks that. */
typedef struct {
    long low, high;
} Halves;

__attribute__((noinline)) static Halves split(long x) {
    return (Halves){x % 100, x / 100};
}

__attribute__((noinline)) static long mix(long a, long b) {
    return split(a).low * 3 + split(b).high;
}

__attribute__((noinline)) static int taken(int x) {
    return x + 1;
}

static int (*volatile pointer)(int) = taken;

__attribute__((noinline)) static int caller(int x) {
    return pointer(x) + taken(x) + taken(1);
}

int main(void) {
    static volatile long first = 1234, second = 5678;
    long a = first, b = second;
    return mix(a, b) + mix(b, a) + a - b + caller(1) + caller(2) != 158 + 246 - 4444 + 6 + 8;
}
