/* Tiles are tiny, so that short loops cross many edges. What is not legal is dropped when the
 * recipe is applied. */
#include "recipe/draw_nests.h"

#include "loops/survey.h"
#include "support/random.h"

typedef struct {
    GArray *variants;
    GRand *random;
} Drawing;

static void add(Sequence *schedule, GRand *random, double chance, Gene gene) {
    if (g_rand_double(random) < chance)
        sequence_append(schedule, gene);
}

static void draw_part(Sequence *schedule, GRand *random, unsigned depth) {
    add(schedule, random, 0.1, move_make(MOVE_SKEW, 2, 1, 2));
    add(schedule, random, 0.1, move_make(MOVE_SKEW, 3, 1, 2));
    unsigned stream = depth;
    for (unsigned count = random_below(random, 3); count > 0; count--)
        add(schedule, random, 1,
            move_make(MOVE_INTERCHANGE, stream = 1 + random_below(random, depth), 0, 0));
    unsigned vector = 1 + random_below(random, depth);
    add(schedule, random, 0.85, move_make(MOVE_VECTOR, vector, 2 << random_below(random, 3), 0));
    for (unsigned loop = 1; loop <= depth; loop++)
        add(schedule, random, 0.6,
            move_make(MOVE_JAM, loop, 2 + random_below(random, loop == vector ? 1 : 3), 0));
    bool packs = g_rand_boolean(random);
    for (unsigned count = random_below(random, 3) + packs; count > 0; count--) {
        unsigned loop = packs && count == 1 ? stream : 1 + random_below(random, depth);
        add(schedule, random, 1, move_make(MOVE_TILE, loop, 4 + random_below(random, 14), 0));
    }
    for (unsigned loop = 1; packs && loop <= depth; loop++)
        add(schedule, random, 0.8, move_make(MOVE_PACK, loop, 0, 0));
    add(schedule, random, 0.1, move_make(MOVE_PREFETCH, 4, 1, 0));
    add(schedule, random, 0.3, (Gene){MOVE_UNROLL});
}

static void draw_variant(const Sighting *sighting, void *data) {
    const Drawing *drawing = data;
    GRand *random = drawing->random;
    Variant variant = {
        (char *)sighting->function, sighting->number, sighting->hash, {sighting->flags}};
    if (sighting->reason || (sighting->outer && g_rand_boolean(random)))
        return;
    for (unsigned i = 0; i < MOST_SIZES; i++)
        variant.shape.of[i] = g_rand_boolean(random);
    add(&variant.schedule, random, 0.15, move_make(MOVE_KEEP, 1, 0, 0));
    add(&variant.schedule, random, 0.3, (Gene){MOVE_DISTRIBUTE + g_rand_boolean(random)});
    for (unsigned part = 1; part <= 2; part++) {
        add(&variant.schedule, random, 1, move_make(MOVE_PART, part, 0, 0));
        draw_part(&variant.schedule, random, sighting->depth);
    }
    variants_add(drawing->variants, &variant);
}

void nests_draw(Machine *machine, LLVMModuleRef module, GArray *variants, GRand *random) {
    g_auto(LLVMModuleRef) copy = LLVMCloneModule(module);
    nests_survey(machine, copy, draw_variant, &(Drawing){variants, random}, NULL);
}
