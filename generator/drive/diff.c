#include "drive/diff.h"

#include "base/diagnostic.h"

void command_diff(const Request *request, Home home) {
    (void)request, (void)home;
    fail_tool("'lurch diff' is not finished");
}
