#include "fuzz.h"

#include "read/load.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static FailureTrap trap;
    failure_trap_set(&trap);
    if (setjmp(trap.jump) == 0)
        fuzz_one((const char *)bytes, length);
    else
        REQUIRE(trap.message && *trap.message);
    failure_trap_set(NULL);
    chart_forget_files();
    arena_release(&command_arena);
    return 0;
}

const char *fuzz_file(const char *bytes, size_t length) {
    const char *path = "input";
    (void)remove(path); /* truncating it instead makes some file systems flush */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        fail_tool("cannot write '%s'", path);
    return path;
}

static void node_check(Node *node, void *root) {
    REQUIRE(node->text || node->kind == NODE_DOCUMENT);
    switch (node->kind) {
    case NODE_INVALID: REQUIRE(node == root && node->name); break;
    case NODE_CONSTANT: REQUIRE(constant_show(node->constant)); break;
    case NODE_NAME:
    case NODE_DECLARE: REQUIRE(node->name && *node->name); break;
    case NODE_OBJECT: REQUIRE(node->names.count == node->items.count); break;
    case NODE_UNARY: REQUIRE(node->a && node->op != OPERATOR_NONE); break;
    case NODE_BINARY: REQUIRE(node->a && node->b && node->op >= OPERATOR_ADD); break;
    case NODE_ASSIGN:
    case NODE_UPDATE: REQUIRE(node->a->kind == NODE_NAME || node->a->kind == NODE_MEMBER); break;
    case NODE_FUNCTION: REQUIRE(node->a->kind == NODE_BLOCK); break;
    default: break;
    }
}

void fuzz_check_tree(Node *root) {
    node_walk(root, node_check, root);
}
