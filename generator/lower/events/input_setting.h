/* An inferred input, written as the setting that would declare it. */
#ifndef LOWER_EVENTS_INPUT_SETTING_H
#define LOWER_EVENTS_INPUT_SETTING_H

#include "lower/events/input.h"

/* The `input` line, which lists the samples of every field if `with_fields`. An opaque field has
 * none, and gets the 0 that traces show for it. */
const char *input_setting_spell(const Input *input, bool with_fields);
bool input_has_opaque_member(const Input *input);

/* The text as a string of a settings file. */
const char *setting_quote(const char *string);

#endif
