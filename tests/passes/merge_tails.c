// RECIPE: functions sroa simplifycfg merge-tails<least=1>
static int logged;

__attribute__((noinline)) void report(int *total, const char *message, int weight) {
    *total += *message * weight;
}

__attribute__((noinline, nomerge)) void trace(int *total, const char *message, int weight) {
    *total += *message * weight;
}

// CHECK-LABEL: @alike(
// CHECK: phi ptr
// CHECK-COUNT-1: call void @report(
// CHECK-NOT: call void @report(
// CHECK: ret
__attribute__((noinline)) void alike(int number) {
    if (number < 0)
        report(&logged, "negative", 2);
    else if (number == 5)
        logged = 0;
    else if (number > 9)
        report(&logged, "large", 2);
}

// CHECK-LABEL: @forbidden(
// CHECK-COUNT-2: call void @trace(
__attribute__((noinline)) void forbidden(int number) {
    if (number < 0)
        trace(&logged, "negative", 2);
    else
        trace(&logged, "large", 2);
}

__attribute__((weak, alias("report"))) void warn(int *total, const char *message, int weight);
__attribute__((weak, alias("report"))) void fail(int *total, const char *message, int weight);

// CHECK-LABEL: @aliases(
// CHECK: call void @warn(
// CHECK: call void @fail(
void aliases(int number) {
    if (number < 0)
        warn(&logged, "odd", 2);
    else
        fail(&logged, "odd", 2);
}

__attribute__((noinline)) int next(int *counter, int step) {
    return *counter += step;
}

// The entry and the latch end alike, but the loop still needs the entry's result.
// CHECK-LABEL: @loop(
// CHECK-COUNT-2: call {{.*}} @next(
__attribute__((noinline)) int loop(int *counter) {
    int first = next(counter, 3);
    while (*counter < first + 5)
        next(counter, 3);
    return first;
}

int main(void) {
    int counter = 1;
    alike(-1);
    alike(10);
    alike(3);
    forbidden(1);
    return !(logged == 2 * ('n' + 'l' + 'l') && loop(&counter) == 4 && counter == 10);
}
