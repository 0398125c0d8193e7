/* Each item leads the later ones that start with the same few tokens. The leader is matched against
 * each of them, and the lengths that suit some pair best are then tried on all. */
#include "passes/regions.h"

enum { SEED_LENGTH = 4, LONGEST = 160, LENGTHS_TRIED = 4 };

/* In instructions: a call and what it disturbs, and a function's entry, exit and unwind record. */
enum { CALL_COST = 2, SIDE_EXIT_COST = 2, FUNCTION_COST = 5 };

static bool is_inside(const Operand *operand, int start) {
    return operand->item >= start;
}

/* Follows a growing run of items, to tell at which lengths it is a region. */
typedef struct {
    int start;
    int open_edges;
    int reach;     /* The farthest item that anything in the run refers to. */
    int side_exit; /* Its first item, or -1. */
} Closure;

static bool take_side_exit(Closure *closure, const Operand *block) {
    if (closure->side_exit >= 0 && closure->side_exit != block->item)
        return false;
    closure->side_exit = block->item;
    closure->open_edges--;
    return true;
}

static bool operands_match(Closure *a, Closure *b, const Operand *x, const Operand *y) {
    int place = x->item - a->start;
    if (place >= x->is_block && place == y->item - b->start) {
        a->reach = MAX(a->reach, x->item - x->is_block);
        b->reach = MAX(b->reach, y->item - y->is_block);
        return true;
    }
    if (x->is_block)
        return take_side_exit(a, x) && take_side_exit(b, y);
    return !is_inside(x, a->start) && !is_inside(y, b->start) &&
           (x->may_vary || (x->value == y->value && x->is_constant));
}

static bool items_match(const Listing *listing, Closure *a, Closure *b, int place) {
    const Item *first = listing_item(listing, a->start + place);
    if (!first->token || first->token != listing_item(listing, b->start + place)->token)
        return false;
    for (unsigned i = 0; i < first->operands; i++)
        if (!operands_match(a, b, listing_operand(listing, a->start + place, i),
                            listing_operand(listing, b->start + place, i)))
            return false;
    return true;
}

/* Call once for each length, in order. */
static bool closes(Closure *closure, const Listing *listing, int length) {
    int end = closure->start + length;
    closure->open_edges +=
        listing_item(listing, end - 1)->edges_out - listing_item(listing, end)->edges_in;
    return closure->open_edges == 0 && closure->reach < end &&
           (closure->side_exit <= closure->start || closure->side_exit > end) &&
           !LLVMIsAPHINode(listing_item(listing, end)->instruction);
}

bool kin_exits_by(const Kin *kin, int start, const Operand *operand) {
    return operand->is_block && (operand->item <= start || operand->item > start + kin->length);
}

static bool is_output(const Item *item, int start, int length) {
    return item->first_use < start || item->last_use >= start + length;
}

bool kin_gives_output(const Listing *listing, const Kin *kin, int place) {
    for (int i = 0; i < kin->count; i++)
        if (is_output(listing_item(listing, kin->starts[i] + place), kin->starts[i], kin->length))
            return true;
    return false;
}

bool kin_takes_input(const Listing *listing, const Kin *kin, int place, unsigned operand) {
    const Operand *leader = listing_operand(listing, kin->starts[0] + place, operand);
    if (leader->is_block || is_inside(leader, kin->starts[0]))
        return false;
    for (int i = 1; i < kin->count; i++)
        if (listing_operand(listing, kin->starts[i] + place, operand)->value != leader->value)
            return true;
    return !leader->is_constant;
}

static Hash hash_input(const Listing *listing, const Kin *kin, int place, unsigned operand) {
    Hash hash = 0;
    for (int i = 0; i < kin->count; i++)
        hash = hash_number(
            hash,
            GPOINTER_TO_SIZE(listing_operand(listing, kin->starts[i] + place, operand)->value));
    return hash;
}

typedef struct {
    int count;
    int length; /* Of the part of the regions that does not have too many. */
    bool has_side_exit;
} Inputs;

static Inputs count_inputs(const Listing *listing, const Kin *kin) {
    Hash seen[MOST_INPUTS + 1];
    Inputs inputs = {};
    for (; inputs.length < kin->length; inputs.length++) {
        int item = kin->starts[0] + inputs.length;
        for (unsigned operand = 0; operand < listing_item(listing, item)->operands; operand++) {
            inputs.has_side_exit |=
                kin_exits_by(kin, kin->starts[0], listing_operand(listing, item, operand));
            if (!kin_takes_input(listing, kin, inputs.length, operand))
                continue;
            int known = 0;
            seen[inputs.count] = hash_input(listing, kin, inputs.length, operand);
            while (seen[known] != seen[inputs.count])
                known++;
            if ((inputs.count += known == inputs.count) > MOST_INPUTS)
                return inputs;
        }
    }
    return inputs;
}

/* What passing the inputs and outputs costs at each call, or -1 if they are too many. */
static int count_ports(const Listing *listing, const Kin *kin) {
    int outputs = 0;
    for (int place = kin->length; place-- > 0;)
        if ((outputs += kin_gives_output(listing, kin, place)) > MOST_OUTPUTS)
            return -1;
    Inputs inputs = count_inputs(listing, kin);
    return inputs.length < kin->length || outputs + inputs.has_side_exit > MOST_OUTPUTS
               ? -1
               : inputs.count + outputs + SIDE_EXIT_COST * inputs.has_side_exit;
}

static bool kin_fits(const Listing *listing, const Kin *kin) {
    return count_ports(listing, kin) >= 0;
}

int kin_saving(const Listing *listing, const Kin *kin) {
    int ports = kin->count > 1 ? count_ports(listing, kin) : -1;
    int cost = 0;
    for (int place = 0; ports >= 0 && place < kin->length; place++)
        cost += listing_item(listing, kin->starts[0] + place)->cost;
    return ports < 0
               ? 0
               : MAX(0, (kin->count - 1) * cost - kin->count * (CALL_COST + ports) - FUNCTION_COST);
}

/* A later run that matches the leader's. */
typedef struct {
    int start;
    bool is_region[LONGEST + 1]; /* By length, for both. */
} Follower;

static void follow(const Listing *listing, int leader, Follower *follower) {
    Closure ours = {leader, .side_exit = -1};
    Closure theirs = {follower->start, .side_exit = -1};
    int longest = MIN(LONGEST, follower->start - leader);
    for (int length = 1; length <= longest && items_match(listing, &ours, &theirs, length - 1);
         length++) {
        bool is_closed = closes(&ours, listing, length);
        follower->is_region[length] = closes(&theirs, listing, length) && is_closed;
    }
}

/* The longest length at which the two could share a function, or 0. */
static int longest_fit(const Listing *listing, int leader, const Follower *follower) {
    Kin pair = {LONGEST, 2, {leader, follower->start}};
    while (pair.length > 0 && !follower->is_region[pair.length])
        pair.length--;
    for (pair.length = count_inputs(listing, &pair).length; pair.length >= SEED_LENGTH;
         pair.length--)
        if (follower->is_region[pair.length] && kin_fits(listing, &pair))
            return pair.length;
    return 0;
}

static Kin gather(const Listing *listing, int leader, const Follower *followers, int count,
                  int length) {
    Kin kin = {length, 1, {leader}};
    for (const Follower *follower = followers; follower < followers + count; follower++) {
        if (!follower->is_region[length] || follower->start < kin.starts[kin.count - 1] + length)
            continue;
        kin.starts[kin.count++] = follower->start;
        kin.count -= !kin_fits(listing, &kin);
    }
    kin.saving = kin_saving(listing, &kin);
    return kin;
}

static Kin best_kin(const Listing *listing, int leader, const int *next_alike) {
    Follower followers[MOST_REGIONS - 1];
    int votes[LONGEST + 1] = {};
    int count = 0;
    for (int start = next_alike[leader]; start && count < MOST_REGIONS - 1;
         start = next_alike[start]) {
        followers[count] = (Follower){start};
        follow(listing, leader, &followers[count]);
        int length = longest_fit(listing, leader, &followers[count++]);
        votes[length] += length;
    }
    Kin best = {};
    for (int tried = 0; tried < LENGTHS_TRIED; tried++) {
        int length = 0;
        for (int other = 1; other <= LONGEST; other++)
            length = votes[other] > votes[length] ? other : length;
        if (length == 0)
            break;
        votes[length] = 0;
        Kin kin = gather(listing, leader, followers, count, length);
        best = kin.saving > best.saving ? kin : best;
    }
    return best;
}

/* For each item, the next that starts with the same tokens, or 0. */
static int *link_alike(const Listing *listing) {
    int *next = g_new0(int, listing->items->len);
    g_autoptr(GHashTable) nearest = g_hash_table_new(NULL, NULL);
    for (int start = (int)listing->items->len - SEED_LENGTH; start >= 0; start--) {
        Hash seed = 0;
        int length = 0;
        for (; length < SEED_LENGTH && listing_item(listing, start + length)->token; length++)
            seed = hash_number(seed, listing_item(listing, start + length)->token);
        if (length < SEED_LENGTH || LLVMIsAPHINode(listing_item(listing, start)->instruction))
            continue;
        next[start] = GPOINTER_TO_INT(g_hash_table_lookup(nearest, GSIZE_TO_POINTER(seed)));
        g_hash_table_insert(nearest, GSIZE_TO_POINTER(seed), GINT_TO_POINTER(start));
    }
    return next;
}

static int compare_savings(const void *a, const void *b) {
    return ((const Kin *)b)->saving - ((const Kin *)a)->saving;
}

GArray *regions_find(const Listing *listing, int least_saving) {
    g_autofree int *next_alike = link_alike(listing);
    GArray *found = g_array_new(false, false, sizeof(Kin));
    for (int leader = 0; leader < (int)listing->items->len; leader++) {
        Kin kin = next_alike[leader] ? best_kin(listing, leader, next_alike) : (Kin){};
        if (kin.saving >= least_saving)
            g_array_append_val(found, kin);
    }
    g_array_sort(found, compare_savings);
    return found;
}
