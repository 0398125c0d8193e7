/* Loops over arrays of pointers. */
#pragma once

#include <glib.h>

typedef struct {
    const GPtrArray *list;
    unsigned next;
} Cursor;

/* NULL after the last. */
static inline void *cursor_take(Cursor *cursor) {
    return cursor->next < cursor->list->len ? cursor->list->pdata[cursor->next++] : NULL;
}

/* Over a GPtrArray that holds no NULL. */
#define FOR_EACH_ITEM(Type, item, items)                                                           \
    for (Cursor item##_cursor = {items}; item##_cursor.list; item##_cursor.list = NULL)            \
        for (Type * item; (item = cursor_take(&item##_cursor));)
