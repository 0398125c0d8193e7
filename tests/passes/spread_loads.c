// RECIPE: functions sroa spread-loads
// CHECK-LABEL: @pick(
// CHECK-NOT: phi ptr
// CHECK: phi i32
// CHECK-LABEL: @pick_after_store(
// CHECK: phi ptr
typedef struct {
    int kind, left, right;
} Pair;

__attribute__((noinline)) int pick(const Pair *pair) {
    return *(pair->kind ? &pair->left : &pair->right);
}

__attribute__((noinline)) int pick_after_store(Pair *pair) {
    const int *chosen = pair->kind ? &pair->left : &pair->right;
    pair->left = 9;
    return *chosen;
}

int main(void) {
    Pair one = {1, 2, 3}, other = {0, 2, 3};
    return !(pick(&one) == 2 && pick(&other) == 3 && pick_after_store(&one) == 9);
}
