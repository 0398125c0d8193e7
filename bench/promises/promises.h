/* Between the library, which takes a recipe, and the witness, which does not. */
#pragma once

/* Code that repeats, so that outlining and merging have something to take. */
#define BUSY(cells, seed)                                                                          \
    ((cells)[1] = (seed) * 77, (cells)[5] = (seed) ^ 9999, (cells)[9] = (seed) + 4444,             \
     (cells)[12] |= 123456)

typedef int Twin(int *cells, int seed);

int fallback(int number);
int replaceable(int number);
int use_both(int number);
Twin *twin(int which);
void overflow(int bytes);
void descend(int *cells, void (*callback)(void));
void drive(volatile int *device, int turns);
int count_in_assembly(int turns);
int in_ram(int *cells, int seed);
int unoptimised(int *cells, int seed);
int calls_kept(int number);

/* The witness's. */
void fill(char *buffer, int bytes);
