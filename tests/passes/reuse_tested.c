// RECIPE: functions sroa reuse-tested
// CHECK-LABEL: @next(
// CHECK: phi ptr {{.*}}[ %0,
// CHECK-LABEL: @depth(
// CHECK: ptrtoint ptr %0
// CHECK-LABEL: @clamp(
// CHECK: phi i32 [ 8,
typedef struct Node {
    struct Node *next;
    int depth;
} Node;

__attribute__((noinline)) Node *next(Node *node) {
    if (!node)
        return 0;
    return node->next;
}

__attribute__((noinline)) int depth(const Node *node) {
    if (!node)
        return 0;
    return node->depth;
}

/* Neither constant is one that the test has found. */
__attribute__((noinline)) int clamp(int x, volatile const int *other) {
    if (x == 7)
        return 8;
    if (x != 3)
        return 3;
    return *other;
}

int main(void) {
    Node last = {0, 5}, first = {&last, 6};
    return !(next(0) == 0 && next(&first) == &last && depth(0) == 0 && depth(&first) == 6 &&
             clamp(7, 0) == 8 && clamp(4, 0) == 3 && clamp(3, &last.depth) == 5);
}
