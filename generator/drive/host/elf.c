#include "drive/host/elf.h"

#include "base/diagnostic.h"

static ElfSymbol symbol_at(const Elf *elf, const ElfSection *table, size_t place) {
    ElfSymbol symbol;
    memcpy(&symbol.entry, table->bytes + place * sizeof symbol.entry, sizeof symbol.entry);
    symbol.name = elf->sections.items[table->header.sh_link].bytes + symbol.entry.st_name;
    return symbol;
}

static void imports_add(Elf *elf, const ElfSection *relocations) {
    Elf64_Rela relocation;
    for (size_t at = 0; at < relocations->header.sh_size; at += sizeof relocation) {
        memcpy(&relocation, relocations->bytes + at, sizeof relocation);
        ElfSymbol symbol = symbol_at(elf, &elf->sections.items[relocations->header.sh_link],
                                     ELF64_R_SYM(relocation.r_info));
        if (*symbol.name && symbol.entry.st_shndx == SHN_UNDEF)
            names_add(&elf->imports, symbol.name);
    }
}

Elf elf_read(const Text *file) {
    Elf64_Ehdr header = {0};
    memcpy(&header, text_string(file), file->length < sizeof header ? 0 : sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr) > file->length || !header.e_shnum)
        fail_at((Location){0}, "the C is not compiled to 64-bit code for this machine; leave the "
                               "flags of a cross-compiler out of --cflags");
    Elf elf = {0};
    for (size_t at = 0; at < header.e_shnum; at++) {
        ElfSection section = {0};
        memcpy(&section.header, file->bytes + header.e_shoff + at * sizeof section.header,
               sizeof section.header);
        section.bytes = file->bytes + section.header.sh_offset;
        PUSH(elf.sections, section);
    }
    EACH (section, elf.sections) {
        Elf64_Word type = section.header.sh_type;
        elf.sections.items[section_at].name =
            elf.sections.items[header.e_shstrndx].bytes + section.header.sh_name;
        for (size_t at = 0; type == SHT_SYMTAB && at < section.header.sh_size / sizeof(Elf64_Sym);
             at++)
            PUSH(elf.symbols, symbol_at(&elf, &section, at));
        if (type == SHT_RELA && section.header.sh_flags & SHF_ALLOC)
            imports_add(&elf, &section);
    }
    return elf;
}

const ElfSection *elf_section(const Elf *elf, const char *name) {
    EACH (section, elf->sections)
        if (string_equal(section.name, name))
            return &elf->sections.items[section_at];
    return NULL;
}

const Elf64_Sym *elf_symbol(const Elf *elf, const char *name) {
    EACH (symbol, elf->symbols)
        if (string_equal(symbol.name, name))
            return &elf->symbols.items[symbol_at].entry;
    return NULL;
}

const char *elf_bytes(const Elf *elf, const Elf64_Sym *symbol) {
    return elf->sections.items[symbol->st_shndx].bytes + symbol->st_value;
}
