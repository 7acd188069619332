#include "report/width.h"

const char *lurch_join_within(Strings strings, int most, int room) {
    const char *text = lurch_join(strings, most);
    for (most = MIN(most, strings.count); most > 1 && (int)strlen(text) > room;)
        text = lurch_join(strings, --most);
    return text;
}

void lurch_print_folded(FILE *out, int indent, const char *line) {
    int room = SCREEN_WIDTH;
    for (const char *comma; (int)strlen(line) > room && (comma = strstr(line, ", "));) {
        for (const char *next; (next = strstr(comma + 1, ", ")) && next - line < room;)
            comma = next;
        fprintf(out, "%.*s\n%*s", (int)(comma + 1 - line), line, indent, "");
        line = comma + strlen(", ");
        room = SCREEN_WIDTH - indent;
    }
    fprintf(out, "%s\n", line);
}

void lurch_print_sentence(FILE *out, const char *line) {
    enum { INDENT = 4 };
    const char *semicolon = (int)strlen(line) > SCREEN_WIDTH ? strstr(line, "; ") : NULL;
    if (semicolon) {
        lurch_print_folded(out, INDENT, lurch_format("%.*s", (int)(semicolon + 1 - line), line));
        lurch_print_sentence(out, lurch_format("%*s%s", INDENT, "", semicolon + strlen("; ")));
    } else if (strstr(line, " add: ")) {
        fprintf(out, "%s\n", line);
    } else {
        lurch_print_folded(out, INDENT, line);
    }
}

const char *lurch_without_folder(const LurchModel *model, const char *text) {
    enum { LONG_FOLDER = 24 };
    const char *file = model->at.file ? model->at.file : "", *slash = strrchr(file, '/');
    if (!slash || slash - file < LONG_FOLDER)
        return text;
    const char *folder = lurch_format("%.*s", (int)(slash + 1 - file), file);
    Strings parts = {0};
    for (const char *found; (found = strstr(text, folder)); text = found + strlen(folder))
        PUSH(parts, lurch_format("%.*s", (int)(found - text), text));
    PUSH(parts, text);
    return lurch_concatenate(parts, "");
}
