#include "lower/events/unsampled.h"

#include "data/pass.h"
#include "lower/events/input.h"

#include <math.h>

static double payloads_count(const Field *field) {
    const FieldSetting *declared = field->declared;
    if (declared)
        return declared->values.count ? declared->values.count
                                      : (double)(declared->high - declared->low + 1);
    double count = field->children.count ? 1 : fmax(1, field_samples(field).count);
    EACH (child, field->children)
        count *= payloads_count(child);
    return count;
}

void inputs_describe(void) {
    Inputs inputs = inputs_all();
    fields_describe();
    EACH (input, inputs)
        pass.model->most_payloads =
            fmax(pass.model->most_payloads, input->payload ? payloads_count(input->payload) : 1);
}
