#include "fuzz.h"
#include "read/trace.h"

void fuzz_one(const char *bytes, size_t length) {
    Trace trace = trace_read(fuzz_file(bytes, length));
    EACH (line, trace) {
        REQUIRE(line.at.line > 0 && *line.text && line.duration >= 0);
        REQUIRE(line.kind != TRACE_EVENT || line.name);
        fuzz_check_tree(line.payload);
    }
}
