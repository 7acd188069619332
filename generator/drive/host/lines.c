/* readelf lists the addresses at which the line may change, and addr2line names each one's line. */
#include "drive/host/lines.h"

#include "base/file.h"
#include "drive/host/elf.h"

#include <stdlib.h>

/* Code with no lines, such as the glue's, may follow a function. So the end of each is added. */
static Text addresses_list(const HostImage *image, const char *path) {
    Names command = string_words("readelf --wide --debug-dump=decodedline");
    PUSH(command, path);
    Text table, addresses = {0};
    tool_run(command, &table);
    for (const char *next = text_string(&table); (next = strstr(next, " 0x"));)
        text_print(&addresses, "%#llx\n", strtoull(next, (char **)&next, 16));
    Elf elf = elf_read(&image->bytes);
    EACH (symbol, elf.symbols)
        if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_FUNC)
            text_print(&addresses, "%#llx\n%#llx\n", (unsigned long long)symbol.entry.st_value,
                       (unsigned long long)symbol.entry.st_value + symbol.entry.st_size);
    return addresses;
}

/* A line for each address: `0xADDRESS: FILE:LINE`, perhaps with a remark after it. */
static Text places_list(const HostImage *image) {
    Digest key = digest_new();
    Text places;
    digest_add(&key, image->bytes.bytes, image->bytes.length);
    if (product_recall(key, &places))
        return places;
    const char *path = tool_input("image", &image->bytes);
    Text addresses = addresses_list(image, path);
    Names command = string_words("addr2line --addresses --pretty-print -e");
    PUSH(command, path);
    PUSH(command, string_format("@%s", tool_input("addresses", &addresses)));
    tool_run(command, &places);
    product_keep(key, &places);
    return places;
}

/* The name by which the user knows the file, or "" if it is not theirs. */
static const char *own_name(const UserCode *code, const char *path) {
    EACH (unit, code->units)
        EACH (file, unit.scan.own_files)
            if (file_is_same(file, path))
                return file;
    return "";
}

static int line_compare(const void *a, const void *b) {
    const HostLine *left = a, *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

void lines_find(HostImage *image, const UserCode *code) {
    Text places = places_list(image);
    Map names = {0};
    LIST(HostLine) lines = {0};
    PUSH(lines, (HostLine){0});
    char *rest;
    for (char *row = strtok_r(places.bytes, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
        char *path, *colon = strrchr(row, ':');
        uint32_t offset = (uint32_t)strtoul(row, &path, 16);
        if (!colon || colon <= path)
            continue;
        *colon = '\0';
        path += strlen(": ");
        if (!map_get(&names, path))
            map_put(&names, path, (void *)own_name(code, path));
        const char *file = map_get(&names, path);
        int line = *file ? (int)strtol(colon + 1, NULL, 10) : 0;
        PUSH(lines, (HostLine){offset, line ? file : NULL, line});
    }
    qsort(lines.items, (size_t)lines.count, sizeof(HostLine), line_compare);
    EACH (line, lines)
        if (!line_at || line.line != lines.items[line_at - 1].line ||
            line.file != lines.items[line_at - 1].file)
            PUSH(image->lines, line);
}
