/* Drives libsndfile's G.721 codec from standard input to standard output: 16-bit samples to 4-bit
 * codes, or the reverse with -DDECODE. A byte holds two codes, the earlier in its low half. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CODE_BITS = 4, CODE_MASK = (1 << CODE_BITS) - 1 };

/* Declared here so that this file can be linted without fetching the codec. */
struct g72x_state;
struct g72x_state *g72x_reader_init(int codec, int *block_bytes, int *block_samples);
struct g72x_state *g72x_writer_init(int codec, int *block_bytes, int *block_samples);
int g721_encoder(int sample, struct g72x_state *state);
int g721_decoder(int code, struct g72x_state *state);

/* The codec is called by the sample, as its blocks are too long for so short a run. */
#ifdef DECODE
#define NEW_STATE g72x_reader_init

static int convert(struct g72x_state *state) {
    int byte;
    while ((byte = getchar()) != EOF) {
        int16_t pair[2];
        pair[0] = (int16_t)g721_decoder(byte & CODE_MASK, state);
        pair[1] = (int16_t)g721_decoder(byte >> CODE_BITS, state);
        if (fwrite(pair, sizeof pair, 1, stdout) != 1)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
#else
#define NEW_STATE g72x_writer_init

static int convert(struct g72x_state *state) {
    int16_t pair[2];
    while (fread(pair, sizeof pair, 1, stdin) == 1) {
        int low = g721_encoder(pair[0], state);
        int high = g721_encoder(pair[1], state);
        if (putchar(low | high << CODE_BITS) == EOF)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
#endif

int main(void) {
    int block_bytes;
    int block_samples;
    struct g72x_state *state = NEW_STATE(CODE_BITS, &block_bytes, &block_samples);
    if (!state)
        return EXIT_FAILURE;
    int status = convert(state);
    free(state);
    return status;
}
