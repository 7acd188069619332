/* The passes that turn one <scxml> document into a Chart, and the state that they share. load.c
 * runs them in the order in which they are declared here. */
#ifndef READ_READER_H
#define READ_READER_H

#include "read/chart.h"
#include "read/reference.h"
#include "read/xml.h"

/* The dialect pass keeps an unknown attribute under one of these names if it may be a guard, or may
 * give a value as `fileexpr` does. They hold a space, so no attribute in a file has them. */
#define UNKNOWN_GUARD "unknown guard"
#define UNKNOWN_VALUE "unknown value"

/* How much one file has included so far, counting the charts that are nested in it. */
typedef struct {
    int files;
    size_t bytes;
} IncludeTotals;

/* An action that SCXML does not define. */
typedef struct {
    const Element *element;
    const Transition *transition; /* NULL outside an ordinary transition, as in <onentry> */
} CustomAction;

typedef struct Reader Reader;
struct Reader {
    Chart *chart;
    IncludeTotals *included;
    int depth; /* how many charts hold this one */
    /* Reads a chart that is a value in this one, such as the <content> of an <invoke>. */
    Chart *(*read_nested)(const Reader *outer, Element *root);
    bool draft;      /* it uses a form from before the Recommendation */
    bool incomplete; /* a part that could not be read may hold more states */
    bool lacks_include;
    bool names_language; /* the chart, or one around it, says what its datamodel is */
    Names unread_words;  /* of what was skipped and may be control flow */
    LIST(CustomAction) custom_actions;
    Nodes scripts;   /* every expression and program */
    Remarks implied; /* variables that a draft form declares by assigning them */
    Map noted;       /* the texts of the notes, so that none is given twice */
    Map id_aliases;  /* from the id of a childless state's history to that state */
    Map duplicates;  /* the list of states for each id that is repeated */
};

/* Adds to Chart.departures, and to Chart.notes unless the same text is already there. */
void reader_note(Reader *reader, Location at, const char *format, ...) PRINTF_LIKE(3);
/* Adds to Chart.departures. */
void reader_depart(Reader *reader, Location at, const char *format, ...) PRINTF_LIKE(3);
/* Adds to Chart.skipped. */
void reader_skip(Reader *reader, Location at, const char *format, ...) PRINTF_LIKE(3);

/* Resolves a `src` or an `href`, and counts the file against the limits on includes. */
Reference reader_resolve(Reader *reader, const Attribute *attribute);
/* Fails once all that the chart includes passes the limit. */
void reader_count_included(Reader *reader, size_t bytes, Location at);

/* include.c: replaces every include below `root` with what it names. One that is missing is
 * skipped. Fails on a cycle. */
void includes_expand(Reader *reader, Element *root);

/* dialect.c: rewrites the elements as the standard would have them, with a note for each change.
 * Returns the <scxml> element, which is made up if `root` is a bare state. */
Element *dialect_standardise(Reader *reader, Element *root);

/* departures.c, for the dialect pass: finds what is not standard and yet needs no note. */
void departures_find(Reader *reader, const Element *element);

/* draft.c, for the dialect pass: rewrites `final="true"`, `initial="true"`, <target>, <exit/>,
 * <var> and `<assign name>`. */
void draft_rewrite_elements(Reader *reader, Element *root);

/* A transition whose targets are still only ids. */
typedef struct {
    Transition *transition;
    const Attribute *target; /* may be NULL */
} Unresolved;

typedef struct {
    LIST(Unresolved) ordinary, initials, histories;
} UnresolvedTransitions;

/* states.c: builds the chart's states, with all that they hold but the targets of transitions. */
UnresolvedTransitions states_build(Reader *reader, const Element *root);

/* targets.c: gives each state a unique id, finds the targets, supplies missing defaults, and adds
 * the transitions to the chart. */
void targets_resolve(Reader *reader, UnresolvedTransitions unresolved);

/* draft.c: rewrites `_data.x`, `_eventdata` and `ID.done`, and declares the implied variables. */
void draft_rewrite_names(Reader *reader);

/* departures.c: finds an expression that the chart's datamodel lacks, once all are read. */
void departures_find_in_scripts(Reader *reader, const Element *root);

/* unread.c: marks the states that skipped control flow may lead to. The earlier passes tell it of
 * each attribute and element that they skip because they do not know it. */
void unread_resolve(Reader *reader);
void unread_attribute(Reader *reader, Element *element, const Attribute *attribute);
void unread_element(Reader *reader, const Element *element);

/* actions.c reads executable content for states.c. */

/* The children of an element such as <onentry> or <transition>. */
Block block_read(Reader *reader, const Element *element);
/* Appends the action that the element stands for. */
void action_read(Reader *reader, const Element *element, Block *block);

/* values.c reads the expressions and values in elements, for states.c and actions.c. */

/* The attribute as an expression, or NULL if it is absent. */
Node *expression_read(Reader *reader, const Element *element, const char *name);
/* The same, but NODE_INVALID if it is absent. */
Node *expression_require(Reader *reader, const Element *element, const char *name);
/* The guard of a <transition>, an <if> or an <elseif>, or NULL. */
Node *condition_read(Reader *reader, const Element *element);
/* The attribute `name` as a string constant, or its twin `nameexpr` as an expression, or NULL. */
Node *pair_read(Reader *reader, const Element *element, const char *name);
/* The value of <data>, <assign> or <content>, from `expr`, `src` or its content; or NULL. */
Node *value_read(Reader *reader, const Element *element);
/* The program of a <script>. */
Node *program_read(Reader *reader, const Element *script);
/* What an element passes on in `namelist`, <param> and <content>. */
Payload payload_read(Reader *reader, const Element *element);

#endif
