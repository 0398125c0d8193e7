// RECIPE: functions sroa simplifycfg<phi-node-folding-threshold=4> unselect
// RECIPE: functions sroa simplifycfg<phi-node-folding-threshold=4> unselect<invert>
// CHECK-LABEL: @spread(
// CHECK-NOT: select
// CHECK: freeze
// CHECK-NOT: select
// CHECK: ret
__attribute__((noinline)) int spread(const int *values, int count) {
    int total = 0;
    for (int i = 0; i + 1 < count; i++) {
        int low = values[i];
        int high = values[i + 1];
        if (low > high) {
            int other = low;
            low = high;
            high = other;
        }
        total += high * 10 - low;
    }
    return total;
}

int main(void) {
    const int values[] = {3, 1, 4};
    return spread(values, 3) != 29 + 39;
}
