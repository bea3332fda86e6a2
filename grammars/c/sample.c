#include <stdlib.h>
#include "shelf.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LIMIT 40
#define IS_FULL(shelf) ((shelf)->count >= LIMIT)

/** Books in the order that they were added. */
typedef struct shelf_s {
    const char *titles[LIMIT];
    int count;
} shelf_t;

typedef int (*shelf_order)(const char *, const char *);

enum state { OPEN, CLOSED };

static const char *orders[] = {
    "title",
    "author",
};

SHELF_API shelf_t *shelf_new(void);

static int has_room(const shelf_t *shelf)
{
    return !IS_FULL(shelf); /* One may be reserved. */
}

SHELF_API int shelf_add(shelf_t *shelf, const char *title, enum state state)
{
    // printf("%s\n", title);
    switch (state) {
    case CLOSED:
        shelf->count = 0;
        /* fall through */
    case OPEN:
        shelf->titles[shelf->count++] = title;
    }
    return has_room(shelf);
}

#ifdef __cplusplus
}
#endif
