/* A little of everything that a tuner meets: a state machine, far fields, tables, error paths,
 * recursion, indirect calls and floating point. Prints a checksum. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[200];
    const char *at;
    int depth, errors, tokens;
    uint8_t seen[4];
    long stack[16];
    const char *complaint;
} Parser;

static const int PRIORITIES[] = {0, 1, 1, 2, 2, 2, 3, 0};

static int complain(Parser *parser, const char *message) {
    parser->complaint = message;
    return -++parser->errors;
}

static int kind_of(char symbol) {
    switch (symbol) {
    case '+':
        return 1;
    case '-':
        return 2;
    case '*':
        return 3;
    case '/':
        return 4;
    case '%':
        return 5;
    case '^':
        return 6;
    default:
        return 0;
    }
}

static long power(long base, long exponent) {
    return exponent <= 0 ? 1 : base * power(base, exponent - 1) % 10007;
}

int reduce(Parser *parser, int kind) {
    if (parser->depth < 2)
        return complain(parser, "too few operands");
    long right = parser->stack[--parser->depth];
    long *left = &parser->stack[parser->depth - 1];
    if (right == 0 && (kind == 4 || kind == 5))
        return complain(parser, "division by zero");
    parser->seen[PRIORITIES[kind]]++;
    *left = kind == 1   ? *left + right
            : kind == 2 ? *left - right
            : kind == 3 ? *left * right
            : kind == 4 ? *left / right
            : kind == 5 ? *left % right
                        : power(*left, right);
    return 0;
}

int evaluate(Parser *parser, const char *source) {
    if (strlen(source) >= sizeof parser->text)
        return complain(parser, "too long");
    memcpy(parser->text, source, strlen(source) + 1);
    parser->depth = 0;
    for (parser->at = parser->text; *parser->at; parser->at++, parser->tokens++) {
        if (*parser->at >= '0' && *parser->at <= '9') {
            if (parser->depth == 16)
                return complain(parser, "too deep");
            parser->stack[parser->depth++] = *parser->at - '0';
        } else if (!kind_of(*parser->at)) {
            return complain(parser, "unknown symbol");
        } else if (reduce(parser, kind_of(*parser->at)) < 0) {
            return -1;
        }
    }
    return parser->depth == 1 ? 0 : complain(parser, "left-over operands");
}

void sort(int16_t *values, int count, int (*is_before)(int, int)) {
    for (int i = 1; i < count; i++) {
        int16_t value = values[i];
        int j = i;
        for (; j > 0 && is_before(value, values[j - 1]); j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

static int is_nearer(int a, int b) {
    return (a < 0 ? -a : a) < (b < 0 ? -b : b);
}

double root(double square) {
    double guess = square;
    for (int i = 0; i < 30; i++)
        guess = (guess + square / guess) / 2;
    return guess;
}

uint32_t mix(uint32_t sum, const void *bytes, size_t size) {
    for (const uint8_t *byte = bytes; size--; byte++) {
        sum ^= *byte;
        for (int bit = 0; bit < 8; bit++)
            sum = sum & 1 ? (sum >> 1) ^ 0xEDB88320 : sum >> 1;
    }
    return sum;
}

int main(void) {
    static const char *const sources[] = {"12+3*", "93/7%", "29^1-", "50/", "1+", "12", "1x"};
    static Parser parser;
    int16_t results[7];
    uint32_t sum = 1;
    for (int i = 0; i < 7; i++) {
        int status = evaluate(&parser, sources[i]);
        results[i] = (int16_t)(status ? status : parser.stack[0]);
        if (status)
            sum = mix(sum, parser.complaint, strlen(parser.complaint));
    }
    sort(results, 7, is_nearer);
    sum = mix(mix(sum, results, sizeof results), parser.seen, sizeof parser.seen);
    printf("%08x %d %d\n", (unsigned)sum, parser.tokens, (int)(root(results[6]) * 1000));
    return 0;
}
