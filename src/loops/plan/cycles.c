/* Warshall's closure. */
#include "loops/plan/cycles.h"

static Nodes component_of(const Precedence *closure, unsigned node) {
    Nodes component = NODE(node);
    for (unsigned other = 0; other < MOST_NODES; other++)
        if ((closure->before[node] & NODE(other)) && (closure->before[other] & NODE(node)))
            component |= NODE(other);
    return component;
}

unsigned cycles_order(Precedence precedence, Nodes nodes, Nodes *components) {
    for (unsigned node = 0; node < MOST_NODES; node++)
        precedence.before[node] &= nodes;
    for (unsigned via = 0; via < MOST_NODES; via++)
        for (unsigned node = 0; node < MOST_NODES; node++)
            precedence.before[node] |=
                precedence.before[node] & NODE(via) ? precedence.before[via] : 0;
    unsigned count = 0;
    for (unsigned node = 0; nodes;) {
        Nodes component = nodes & NODE(node) ? component_of(&precedence, node) : 0;
        if (!component || (precedence.before[node] & nodes & ~component)) {
            node++;
            continue;
        }
        components[count++] = component;
        nodes &= ~component;
        node = 0;
    }
    return count;
}
