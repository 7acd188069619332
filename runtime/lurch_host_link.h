/* What the runtime and an image of the user's C know of each other. generator/drive/host/image.h
 * says what an image is. */
#ifndef LURCH_HOST_LINK_H
#define LURCH_HOST_LINK_H

/* What the C can do that a model cannot follow. Each abandons the path. */
typedef enum {
    LURCH_CUT_DRAWS,   /* more than LURCH_MOST_DRAWS calls of lurch_any in one call */
    LURCH_CUT_NUMBER,  /* an integer that a double cannot hold */
    LURCH_CUT_STRING,  /* a string that is not among the model's */
    LURCH_CUT_EVENT,   /* likewise an event's name, or more than LURCH_MOST_SENT events */
    LURCH_CUT_POINTER, /* a pointer that is stored out of alignment */
    LURCH_HOST_CUTS
} LurchHostCut;

enum { LURCH_MOST_DRAWS = 256, LURCH_MOST_SENT = 256, LURCH_MOST_BLOCKS = 10000000 };

/* The static data is handled in pieces of this many bytes. So many after it are a moat. */
enum { LURCH_HOST_PIECE = 64, LURCH_HOST_MOAT = 1 << 22 };

/* Calls a function, or reads or writes a variable. A string passes as its place in a table, or -1
 * for a null pointer. */
typedef double LurchHostEntry(const double *arguments);

/* The one symbol that an image exports, `lurch_link`. It lies outside the static data. */
typedef struct {
    LurchHostEntry *const *entries;
    long blocks_left; /* the basic blocks that the call may still run */
    int sent_count, sent_taken, sent[LURCH_MOST_SENT];

    /* The runtime sets these. The first three do not return to a call. A file of NULL means the
     * caller's. */
    void (*fail)(const char *what, const char *file, int line);
    void (*cut)(LurchHostCut why);
    void (*out_of_blocks)(void);
    long (*any)(long low, long high);
    void (*print)(const char *bytes, unsigned long count); /* NULL while output is silenced */
} LurchHostLink;

#endif
