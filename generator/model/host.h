/* The user's C, as the lowering sees it, and as a model uses it.
 *
 * Its static data is one array among the model's variables, which only EXPR_HOST and STMT_HOST
 * touch. Each of those names a *site*: a call of a function, or a read or a write of a variable. */
#ifndef MODEL_HOST_H
#define MODEL_HOST_H

#include "base/map.h"
#include "model/code.h"

#include "lurch_host_link.h"

typedef struct {
    enum {
        HOST_OTHER,
        HOST_VOID,
        HOST_BOOLEAN,
        HOST_INTEGER,
        HOST_FLOAT,
        HOST_DOUBLE,
        HOST_STRING
    } kind;
    int64_t low, high; /* of an integer, within INTEGER_LIMIT */
} HostType;

static inline bool host_type_is_real(HostType type) {
    return type.kind == HOST_FLOAT || type.kind == HOST_DOUBLE;
}

enum { MOST_HOST_ARGUMENTS = 12 };

/* What the C gives for a name, or for a member of one, such as `config.limit`. */
typedef struct {
    const char *name;
    enum { HOST_CONSTANT, HOST_VARIABLE, HOST_FUNCTION } sort;
    HostType type; /* of a function, that of its result */
    double number; /* the value of a constant, unless it is this string: */
    const char *string;
    unsigned arities; /* bit n is set if a function can take n arguments */
    int unit;         /* the file in which it is compiled */
} HostSymbol;

typedef struct HostCode HostCode;
struct HostCode {
    /* NULL if the C does not give it. It fails at `at` if two files give different things. */
    const HostSymbol *(*find)(HostCode *code, const char *name, Location at);
    Names strings; /* its literals */
    Names events;  /* that it may give to lurch_send */
    Map macros;    /* that its own files define */
    bool draws;    /* it mentions lurch_any */
    bool sends;    /* it mentions lurch_send */
};

typedef enum {
    SITE_CALL,
    SITE_READ,
    SITE_WRITE,
    SITE_SENT /* takes the next event that the last call sent: its place in `events`, or -1 */
} HostAction;

/* The letters for the kinds of argument. A string is its place in ModelHost.strings, or -1. */
enum { PASS_INTEGER = 'i', PASS_REAL = 'r', PASS_STRING = 's', PASS_NULL = '0' };

typedef struct {
    HostAction action;
    const HostSymbol *symbol; /* NULL for SITE_SENT */
    const char *arguments;    /* a letter for each */
    Location at;
    const char *text;
    int fault;
    int entry;   /* in the image */
    bool writes; /* it may change the static data; like `entry`, this comes with the image */
} HostSite;

typedef struct {
    uint32_t offset;
    const char *file; /* NULL for code that is not the user's */
    int line;
} HostLine;

/* The compiled C; see drive/host/image.h. The fields are as in the runtime's LurchHost. */
typedef struct {
    Text bytes;
    uint32_t link, data, size, end;
    LIST(HostLine) lines;
    Names sanitizers; /* the flags that ask for any, which the checker needs too */
} HostImage;

typedef struct {
    Variable *data; /* of int32_t; it gets its length with the image */
    LIST(HostSite) sites;
    Names strings;
    int choice; /* that lurch_any makes */
    int cuts[LURCH_HOST_CUTS];
    bool in_settings; /* some EXPR_HOST stands outside a STMT_HOST */
    HostImage image;  /* empty until the lowering has ended */
} ModelHost;

#endif
