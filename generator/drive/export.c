#include "drive/export.h"

#include "emit/drawing.h"
#include "export/promela.h"
#include "export/smv.h"

Text export_text(Model *model, const char *format, const char *templates) {
    if (string_equal(format, "promela"))
        return promela_emit(model, templates);
    if (string_equal(format, "smv"))
        return smv_emit(model, templates);
    Drawing drawing = drawing_of_model(model);
    return drawing_emit(&drawing, templates);
}
