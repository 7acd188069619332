#include "drive/export.h"

#include "emit/drawing.h"

Text export_text(Model *model, const char *format, const char *templates) {
    if (!string_equal(format, "dot"))
        fail_at((Location){0}, "--to takes dot, not '%s'", format);
    Drawing drawing = drawing_of_model(model);
    return drawing_emit(&drawing, templates);
}
