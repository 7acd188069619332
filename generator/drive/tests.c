#include "drive/tests.h"

#include "drive/output.h"
#include "drive/tiers.h"

void command_tests(Model *model, const Inputs *inputs, const Request *request, Home home) {
    (void)inputs;
    Names arguments = request->checker_arguments;
    PUSH(arguments, "--cover");
    Program program = program_for_search(model, &(SlicePlan){0}, WISH_NONE, home);
    Ending ending = checker_supervise(program, arguments, true);
    output_write(string_format("%s/tests.json", request->output), &ending.json, 0666);
}
