/* Runs the passes of reader.h on a file, and on each chart that is nested in it. */
#include "read/load.h"

#include "base/limits.h"
#include "base/path.h"
#include "read/reader.h"
#include "read/source.h"
#include "read/vocabulary.h"

#include <string.h>

static const struct {
    const char *names;
    Language language;
} LANGUAGES[] = {
    {"ecmascript javascript js ecma null minimal minimum none", LANGUAGE_ECMASCRIPT},
    {"lua", LANGUAGE_LUA},
    {"python python3", LANGUAGE_PYTHON},
    {"cplusplus c++ cpp c native", LANGUAGE_CPLUSPLUS},
    {"jexl groovy el", LANGUAGE_JEXL},
};

/* The charts that have been read, by the real paths of their files. */
static Map charts_read;

/* Qt writes `cplusplus:Class:header.h`, and drafts wrote `profile`. */
static void language_read(Reader *reader, const Element *root) {
    const char *written = element_value(root, "datamodel");
    written = written ? written : element_value(root, "profile");
    if (!written)
        return;
    const char *name = string_slice(written, strcspn(written, ":"));
    reader->names_language = !vocabulary_among(name, "null minimal minimum none");
    reader->chart->language = LANGUAGE_OTHER;
    for (int i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (vocabulary_among(name, LANGUAGES[i].names))
            reader->chart->language = LANGUAGES[i].language;
}

static Chart *chart_build(Reader *reader, Element *top) {
    Chart *chart = reader->chart;
    const Element *root = dialect_standardise(reader, top);
    chart->at = root->at;
    chart->name = element_value(root, "name");
    language_read(reader, root);
    targets_resolve(reader, states_build(reader, root));
    draft_rewrite_names(reader);
    departures_find_in_scripts(reader, root);
    unread_resolve(reader);
    return chart;
}

static Chart *chart_read_nested(const Reader *outer, Element *root) {
    if (outer->depth >= LIMIT_INCLUDE_NESTING)
        fail_at(root->at, "charts hold each other in a cycle, or deeper than the limit of %d",
                LIMIT_INCLUDE_NESTING);
    Reader reader = {.chart = NEW(Chart),
                     .included = outer->included,
                     .depth = outer->depth + 1,
                     .read_nested = chart_read_nested,
                     .incomplete = outer->incomplete,
                     .names_language = outer->names_language};
    reader.chart->stem = outer->chart->stem;
    reader.chart->language = outer->chart->language;
    return chart_build(&reader, root);
}

static const char *path_stem(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? string_slice(name, (size_t)(dot - name)) : name;
}

static Chart *chart_read_root(Element *root, Remarks notes, const char *identity,
                              const char *named) {
    Reader reader = {
        .chart = NEW(Chart), .included = NEW(IncludeTotals), .read_nested = chart_read_nested};
    reader.chart->stem = path_stem(named);
    reader.chart->notes = notes;
    includes_expand(&reader, root);
    /* The notes so far are on the forms of the files, such as their encodings. */
    EACH (note, reader.chart->notes)
        PUSH(reader.chart->departures, note);
    map_put(&charts_read, identity, chart_build(&reader, root));
    return reader.chart;
}

static void fragment_detect(Action *action, void *context) {
    if (string_equal(node_string(action->send.target), "#_parent"))
        ((Chart *)context)->fragment = true;
}

Chart *chart_read(const char *path) {
    return chart_read_as(path, source_name(path));
}

Chart *chart_read_as(const char *path, const char *named) {
    Remarks notes = {0};
    Element *root = xml_parse(xml_load(path, &notes), &notes);
    charts_read = (Map){0};
    Chart *chart = chart_read_root(root, notes, reference_allow_tree(path), named);
    EACH (state, chart->states)
        state_walk(state, fragment_detect, chart);
    return chart;
}

/* An <invoke> may start a service of the host, whose `src` need not be XML at all. */
static bool file_may_be_chart(const char *path) {
    Text bytes = source_bytes(path);
    const char *text = text_string(&bytes);
    const char *ending = strrchr(path, '.');
    return string_equal(ending, ".scxml") || string_equal(ending, ".xml") ||
           strstr(text, "<scxml") || strstr(text, ":scxml");
}

Chart *chart_read_invoked(const char *reference, Location at, const char **why_not) {
    Reference file = reference_resolve(reference, at);
    *why_not = file.why_not;
    if (!file.path)
        return NULL;
    if (map_get(&charts_read, file.identity))
        return map_get(&charts_read, file.identity);
    Remarks notes = {0};
    Element *root =
        file_may_be_chart(file.path) ? xml_parse(xml_load(file.path, &notes), &notes) : NULL;
    if (!root || !vocabulary_among(root->name, "scxml")) {
        *why_not = "it is not an SCXML file";
        return NULL;
    }
    if (file.guessed)
        PUSH(notes, (Remark){at, string_format("'%s' is read from '%s'", reference, file.path)});
    return chart_read_root(root, notes, file.identity, file.path);
}

void chart_forget_files(void) {
    charts_read = (Map){0};
    reference_forget_folders();
}
