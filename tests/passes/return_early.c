// RECIPE: functions sroa return-early
// CHECK-LABEL: @find(
// CHECK: ret i32 -1
// CHECK: ret i32 %
__attribute__((noinline)) int find(const char *text, char wanted) {
    if (!text)
        return -1;
    for (int i = 0; text[i]; i++)
        if (text[i] == wanted)
            return i;
    return -2;
}

int main(void) {
    return !(find(0, 'a') == -1 && find("xya", 'a') == 2 && find("xy", 'a') == -2);
}
