/* IMA ADPCM decoder, from 4-bit codes on standard input to 16-bit samples on standard output.
 * Each code moves the last sample by a multiple of a step, and then adapts the step. */
#include <stdio.h>
#include <stdlib.h>

#include "adpcm.h"

/* One procedure with no helpers, as in the paper, whose compiler does not inline. */
static void decode(State *state, const uint8_t *bytes, int count, int16_t *samples) {
    int prediction = state->prediction;
    int level = state->level;
    for (int i = 0; i < count; i++) {
        int code = i & 1 ? bytes[i >> 1] & 15 : bytes[i >> 1] >> 4;
        int magnitude = code & (SIGN_BIT - 1);
        int step = STEPS[level];

        /* The standard truncates each term, so a product would give other samples. */
        int change = step >> 3;
        if (magnitude & 4)
            change += step;
        if (magnitude & 2)
            change += step >> 1;
        if (magnitude & 1)
            change += step >> 2;

        prediction += code & SIGN_BIT ? -change : change;
        if (prediction > INT16_MAX)
            prediction = INT16_MAX;
        else if (prediction < INT16_MIN)
            prediction = INT16_MIN;
        samples[i] = (int16_t)prediction;

        level += LEVEL_CHANGES[magnitude];
        if (level < 0)
            level = 0;
        else if (level > LAST_LEVEL)
            level = LAST_LEVEL;
    }
    state->prediction = prediction;
    state->level = level;
}

int main(void) {
    State state = {0, 0};
    uint8_t bytes[BLOCK_SAMPLES / 2];
    int16_t samples[BLOCK_SAMPLES];
    size_t count;
    do {
        count = 2 * fread(bytes, 1, sizeof bytes, stdin);
        decode(&state, bytes, (int)count, samples);
        if (fwrite(samples, sizeof *samples, count, stdout) != count)
            return EXIT_FAILURE;
    } while (count == BLOCK_SAMPLES);
    return EXIT_SUCCESS;
}
