#include "drive/host/layout.h"

enum { MOST_DATA = 1 << 18, PAGE = 4096 };

/* The writable sections that only the dynamic linker writes, or that are lurch's own. */
static const char NOT_DATA[] = ".init_array .fini_array .data.rel.ro .dynamic .got .got.plt .moat";

Text layout_source(uint64_t padding) {
    Text text = {0};
    text_print(&text,
               "\t.globl lurch_padding, lurch_moat\n\t.hidden lurch_padding, lurch_moat\n"
               "\t.section .data.rel.ro.lurch_padding, \"aw\"\nlurch_padding:\t.zero %d\n"
               "\t.section .moat, \"aw\", %%nobits\nlurch_moat:\t.zero %d\n",
               LURCH_HOST_PIECE + (int)padding, PAGE + LURCH_HOST_MOAT);
    return text;
}

static uint64_t round_up(uint64_t number, uint64_t unit) {
    return (number + unit - 1) / unit * unit;
}

static uint64_t address_of(const Elf *elf, const char *name) {
    const Elf64_Sym *symbol = elf_symbol(elf, name);
    REQUIRE(symbol);
    return symbol->st_value;
}

static bool is_data(const ElfSection *section) {
    return section->header.sh_flags & SHF_WRITE && !string_among(section->name, NOT_DATA);
}

/* Only a multiple of every alignment moves all the data alike. */
uint64_t layout_padding(const Elf *elf) {
    uint64_t end = address_of(elf, "lurch_moat"), unit = 1;
    EACH (section, elf->sections)
        if (section.header.sh_flags & SHF_WRITE && section.header.sh_addralign > unit)
            unit = section.header.sh_addralign;
    return (round_up(end, PAGE) - end) / unit * unit;
}

static _Noreturn void size_refuse(const Elf *elf, const HostImage *image) {
    ElfSymbol largest = {"", {0}};
    EACH (symbol, elf->symbols)
        if (symbol.entry.st_value >= image->data && symbol.entry.st_size > largest.entry.st_size)
            largest = symbol;
    fail_at((Location){0},
            "the C has %u bytes of static data, and a state can hold %d; the largest is '%s', "
            "with %llu",
            image->size, MOST_DATA, largest.name, (unsigned long long)largest.entry.st_size);
}

/* The range is of whole pieces, so it may start early, in the dynamic linker's tables. Those never
 * change. */
void layout_find(HostImage *image, const Elf *elf) {
    uint64_t end = round_up(address_of(elf, "lurch_moat"), PAGE), first = end - 1;
    EACH (section, elf->sections) {
        if (section.header.sh_flags & SHF_TLS)
            fail_at((Location){0}, "the C has a thread-local variable, which cannot be replayed");
        REQUIRE(!is_data(&section) || section.header.sh_addr + section.header.sh_size <= end);
        if (is_data(&section) && section.header.sh_addr < first)
            first = section.header.sh_addr;
    }
    first = end - round_up(end - first, LURCH_HOST_PIECE);
    image->link = (uint32_t)address_of(elf, "lurch_link");
    REQUIRE(image->link + sizeof(LurchHostLink) <= first);
    image->data = (uint32_t)first;
    image->size = end - first < UINT32_MAX ? (uint32_t)(end - first) : UINT32_MAX;
    image->end = (uint32_t)end;
    if (image->size > MOST_DATA)
        size_refuse(elf, image);
}
