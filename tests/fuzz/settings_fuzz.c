#include "fuzz.h"
#include "read/settings.h"

void fuzz_one(const char *bytes, size_t length) {
    Settings settings = {0};
    settings_read_file(&settings, fuzz_file(bytes, length));
    EACH (claim, settings.claims) {
        REQUIRE(claim.condition || claim.formula || claim.kind == LURCH_CLAIM_RANGE);
        REQUIRE((claim.kind == LURCH_CLAIM_LEADS_TO) == (claim.response != NULL));
        fuzz_check_tree(claim.condition);
        fuzz_check_tree(claim.response);
    }
    EACH (range, settings.ranges)
        REQUIRE(range.low <= range.high);
    EACH (input, settings.inputs)
        fuzz_check_tree(input.when);
}
