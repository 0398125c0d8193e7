// RECIPE: module sroa simplifycfg outline<least=3>
typedef struct {
    unsigned char bytes[4];
    int used, sum, flushes;
} Sink;

__attribute__((noinline)) int flush(Sink *sink) {
    for (int i = 0; i < sink->used; i++)
        sink->sum = sink->sum * 2 + sink->bytes[i];
    sink->used = 0;
    return ++sink->flushes < 3;
}

#define PUT(sink, byte)                                                                            \
    (((sink)->used < 2 || flush(sink)) &&                                                          \
     ((sink)->bytes[(sink)->used] = (byte), (sink)->used += 1, 1))

// CHECK-LABEL: @pair(
// CHECK-COUNT-2: call {{.*}} @outlined(
// CHECK-NOT: @flush
// CHECK: ret
__attribute__((noinline)) int pair(Sink *sink, unsigned char first) {
    if (!PUT(sink, first))
        return 1;
    return PUT(sink, 7) ? 0 : 2;
}

// CHECK-LABEL: @repeat(
// CHECK: call {{.*}} @outlined(
__attribute__((noinline)) int repeat(Sink *sink, int count) {
    while (count > 0 && PUT(sink, 1))
        count--;
    return count;
}

// CHECK-LABEL: @last(
// CHECK: call {{.*}} @outlined(
__attribute__((noinline)) int last(Sink *sink) {
    return PUT(sink, 9) ? 5 : 6;
}

// CHECK-LABEL: @placed(
// CHECK-NOT: @outlined
// CHECK: ret
__attribute__((noinline, section(".text.placed"))) int placed(Sink *sink) {
    return PUT(sink, 3) ? 5 : 6;
}

// CHECK: define internal {{.*}} @outlined(
// CHECK: call {{.*}} @flush(
int main(void) {
    Sink sink = {0};
    return !(pair(&sink, 2) == 0 && placed(&sink) == 5 && last(&sink) == 5 &&
             repeat(&sink, 9) == 7 && sink.sum == 239);
}
