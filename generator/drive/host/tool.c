#include "drive/host/tool.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/workspace.h"
#include "drive/cache.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

Names flags_split(const char *flags) {
    Names words = {0};
    for (const char *next = flags; *next;) {
        if (isspace((unsigned char)*next)) {
            next++;
            continue;
        }
        Text word = {0};
        char quote = 0;
        for (; *next && (quote || !isspace((unsigned char)*next)); next++) {
            if (*next == '\\' && quote != '\'' && next[1])
                text_append(&word, ++next, 1);
            else if (quote ? *next == quote : strchr("'\"", *next) != NULL)
                quote = quote ? 0 : *next;
            else
                text_append(&word, next, 1);
        }
        if (quote)
            fail_at((Location){0}, "--cflags has a %c with no partner", quote);
        PUSH(words, text_string(&word));
    }
    return words;
}

Names command_with(Names command, const char *words) {
    Names longer = {0}, more = string_words(words);
    EACH (word, command)
        PUSH(longer, word);
    EACH (word, more)
        PUSH(longer, word);
    return longer;
}

const char *tool_input(const char *name, const Text *content) {
    const char *path = workspace_path(name);
    if (!file_store(path, text_string(content), content->length, 0600))
        fail_tool("cannot write '%s': %s", path, strerror(errno));
    return path;
}

Outcome tool_run(Names command, Text *product) {
    const char *path = workspace_path("product"), *program = command.items[0];
    bool prints = !string_equal(command.items[command.count - 1], "-o");
    command = command_with(command, "");
    if (!prints)
        PUSH(command, path);
    Outcome outcome = child_run(command, prints ? path : NULL);
    if (outcome.start_error || outcome.signal || (prints && outcome.status))
        outcome_require(outcome, "the program", program,
                        "C in a checker needs gcc or clang, and binutils");
    *product = (Text){0};
    if (!outcome.status && !file_load(path, product))
        fail_tool("cannot read what '%s' wrote: %s", program, strerror(errno));
    return outcome;
}

_Noreturn void tool_blame(Outcome outcome, const char *what) {
    (void)fputs(outcome.errors, stderr);
    fail_at((Location){0}, "%s", what);
}

bool product_recall(Digest key, Text *product) {
    const char *cache = cache_open();
    int entry = cache ? cache_get(cache, digest_hex(key)) : -1;
    if (entry < 0)
        return false;
    *product = (Text){0};
    bool loaded = lseek(entry, 0, SEEK_SET) == 0 && descriptor_load(entry, product);
    close(entry);
    if (loaded)
        product->bytes[product->length -= DIGEST_DIGITS] = '\0';
    return loaded;
}

void product_keep(Digest key, const Text *product) {
    const char *cache = cache_open();
    if (cache && product->length)
        cache_put(cache, digest_hex(key), product);
}
