/* The sections and symbols of what the compiler made, which is 64-bit ELF for this machine. */
#ifndef DRIVE_HOST_ELF_H
#define DRIVE_HOST_ELF_H

#include "base/text.h"

#include <elf.h>

typedef struct {
    const char *name, *bytes;
    Elf64_Shdr header;
} ElfSection;

typedef struct {
    const char *name;
    Elf64_Sym entry;
} ElfSymbol;

typedef struct {
    LIST(ElfSection) sections;
    LIST(ElfSymbol) symbols;
    Names imports; /* of a shared object: the undefined symbols that it has to relocate */
} Elf;

/* Exits 2 if it is of another kind, as from flags that are meant for a cross-compiler. */
Elf elf_read(const Text *file);

/* Each is NULL if there is none. */
const ElfSection *elf_section(const Elf *elf, const char *name);
const Elf64_Sym *elf_symbol(const Elf *elf, const char *name);
/* The content of a symbol that an object file defines. */
const char *elf_bytes(const Elf *elf, const Elf64_Sym *symbol);

#endif
