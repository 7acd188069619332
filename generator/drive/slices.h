/* From the plan for slices to their code. Each is lowered in a process of its own, which leaves the
 * whole model as it was. */
#ifndef DRIVE_SLICES_H
#define DRIVE_SLICES_H

#include "drive/home.h"
#include "emit/c_checker.h"
#include "slice/slice.h"

typedef struct {
    Slices slices;
    const Settings *settings;
    Home home;
} SlicePlan;

/* As slices_plan, but LURCH_SLICES has a say. */
SlicePlan slice_plan_make(const Model *whole, const Settings *settings, Home home);

/* Appends them all, and their list, to a checker's source of FORM_WITH_SLICES. */
void slices_append(CSource *source, const SlicePlan *plan);

/* The work of the *slicer*, which compiles each slice of the SlicePlan when the checker asks for
 * it. runtime/loader/main.c has the protocol. */
void slices_serve(void *plan);

#endif
