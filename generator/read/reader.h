/* What the passes of the chart reader share while they read one <scxml> document. */
#ifndef READ_READER_H
#define READ_READER_H

#include "read/chart.h"
#include "read/element.h"
#include "read/reference.h"

/* The names under which the dialect pass keeps an unknown attribute that may be a guard, and one
 * that may give a value, such as `fileexpr`. No attribute in a file can have them. */
#define UNKNOWN_GUARD "unknown guard"
#define UNKNOWN_VALUE "unknown value"

/* What one file has pulled in, the charts nested in it included. */
typedef struct {
    int files;
    size_t bytes;
} Intake;

typedef struct Reader Reader;
struct Reader {
    Chart *chart;
    Intake *intake;
    int depth; /* how many charts hold this one */
    /* Reads a chart that stands as a value in this one. */
    Chart *(*read_nested)(const Reader *outer, Element *root);
    bool draft;      /* it uses a form from before the Recommendation */
    bool incomplete; /* some of its states may lie where they could not be read */
    Nodes scripts;   /* every expression and program */
    Remarks implied; /* variables that a draft form declares by assigning them */
    Map noted;       /* the texts of the notes */
    Map id_aliases;  /* the ids of histories that stand for their parents */
    Map namesakes;   /* each id that several states bear, to the list of them */
};

/* Adds to Chart.notes, unless the same has been said, and to Chart.skipped. */
void reader_note(Reader *reader, Location at, const char *format, ...) PRINTF_LIKE(3);
void reader_skip(Reader *reader, Location at, const char *format, ...) PRINTF_LIKE(3);

/* Resolves a `src` or an `href`, and charges the file to the intake. */
Reference reader_resolve(Reader *reader, const Attribute *attribute);

#endif
