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
    NodeKind kind = node->kind;
    REQUIRE(kind != NODE_INVALID || (node == root && node->name));
    REQUIRE(kind != NODE_CONSTANT || constant_show(node->constant));
    REQUIRE((kind != NODE_NAME && kind != NODE_DECLARE) || (node->name && *node->name));
    REQUIRE(kind != NODE_OBJECT || node->names.count == node->items.count);
    REQUIRE(kind != NODE_UNARY || (node->a && node->op != OPERATOR_NONE));
    REQUIRE(kind != NODE_BINARY || (node->a && node->b && node->op >= OPERATOR_ADD));
    REQUIRE((kind != NODE_ASSIGN && kind != NODE_UPDATE) || node->a->kind == NODE_NAME ||
            node->a->kind == NODE_MEMBER);
    REQUIRE(kind != NODE_FUNCTION || node->a->kind == NODE_BLOCK);
}

void fuzz_check_tree(Node *root) {
    node_walk(root, node_check, root);
}
