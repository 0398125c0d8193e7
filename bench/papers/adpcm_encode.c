/* IMA ADPCM encoder, from 16-bit samples on standard input to 4-bit codes on standard output.
 * A code is the error of the decoder's last sample, measured in a step that follows the signal. */
#include <stdio.h>
#include <stdlib.h>

#include "adpcm.h"

/* One procedure with no helpers, as in the paper, whose compiler does not inline. */
static void encode(State *state, const int16_t *samples, int count, uint8_t *bytes) {
    int prediction = state->prediction;
    int level = state->level;
    for (int i = 0; i < count; i++) {
        int step = STEPS[level];
        int error = samples[i] - prediction;
        int sign = 0;
        if (error < 0) {
            sign = SIGN_BIT;
            error = -error;
        }

        /* The standard truncates each term, so a division would give other codes. */
        int magnitude = 0;
        int change = step >> 3;
        if (error >= step) {
            magnitude |= 4;
            error -= step;
            change += step;
        }
        if (error >= step >> 1) {
            magnitude |= 2;
            error -= step >> 1;
            change += step >> 1;
        }
        if (error >= step >> 2) {
            magnitude |= 1;
            change += step >> 2;
        }

        prediction += sign ? -change : change;
        if (prediction > INT16_MAX)
            prediction = INT16_MAX;
        else if (prediction < INT16_MIN)
            prediction = INT16_MIN;

        level += LEVEL_CHANGES[magnitude];
        if (level < 0)
            level = 0;
        else if (level > LAST_LEVEL)
            level = LAST_LEVEL;

        if (i & 1)
            bytes[i >> 1] |= sign | magnitude;
        else
            bytes[i >> 1] = (sign | magnitude) << 4;
    }
    state->prediction = prediction;
    state->level = level;
}

int main(void) {
    State state = {0, 0};
    int16_t samples[BLOCK_SAMPLES];
    uint8_t bytes[BLOCK_SAMPLES / 2];
    size_t count;
    do {
        count = fread(samples, sizeof *samples, BLOCK_SAMPLES, stdin);
        encode(&state, samples, (int)count, bytes);
        size_t size = (count + 1) / 2;
        if (fwrite(bytes, 1, size, stdout) != size)
            return EXIT_FAILURE;
    } while (count == BLOCK_SAMPLES);
    return EXIT_SUCCESS;
}
