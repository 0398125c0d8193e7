// RECIPE: module sroa narrow-tables
// CHECK-DAG: @escapes = internal constant [4 x i32]
// CHECK-DAG: @wide = internal constant [4 x i32]
// CHECK-DAG: @placed = internal constant [4 x i32]
// CHECK-DAG: @bytes.narrow = {{.*}} [4 x i8]
// CHECK-DAG: @negatives.narrow = {{.*}} [4 x i16]
static const int bytes[] = {1, 200, 255, 0};
static const int negatives[] = {-1, 200, -32768, 5};
static const int wide[] = {1, 2, 3, 65536};
static const int escapes[] = {1, 2, 3, 4};

#pragma clang section rodata = ".rodata.placed"
static const int placed[] = {5, 6, 7, 8};
#pragma clang section rodata = ""

static volatile int one = 1;
static const int *volatile leaked;

int main(void) {
    int i = one;
    leaked = escapes;
    return !(bytes[i] == 200 && bytes[i + 1] == 255 && negatives[i - 1] == -1 &&
             negatives[i] == 200 && negatives[i + 1] == -32768 && wide[i + 2] == 65536 &&
             leaked[i] == escapes[i] && placed[i] == 6);
}
