/* `lurch tests`: runs the checker for its covering runs, and writes them into a folder. */
#ifndef DRIVE_TESTS_H
#define DRIVE_TESTS_H

#include "drive/home.h"
#include "drive/inputs.h"
#include "model/model.h"

/* The model was lowered with Settings.for_tests, and has been pruned and observed. */
void command_tests(Model *model, const Inputs *inputs, const Request *request, Home home);

#endif
