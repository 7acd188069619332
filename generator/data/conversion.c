#include "data/conversion.h"

#include "base/text.h"
#include "data/object.h"

static const char *object_text(const Object *object);

/* An element as `join` writes it, or NULL if that is not known. */
static const char *element_text(Type type) {
    Constant constant;
    if (!type_is_single(type))
        return NULL;
    if (!value_is_constant(value_make(NULL, NULL, type), &constant))
        return object_text(atom_get(type.tags.items[0])->object);
    return constant.kind <= CONSTANT_NULL ? "" : constant_to_string(constant);
}

/* NULL if it is not known. */
static const char *object_text(const Object *object) {
    if (!object || !object->traced || object->varies || object_find(object, "toString"))
        return NULL;
    if (!object->elements)
        return "[object Object]";
    Names texts = {0};
    EACH (item, object->items) {
        const char *text = element_text(item);
        if (!text)
            return NULL;
        PUSH(texts, text);
    }
    return names_join(texts, ",");
}

Value operand_convert(Operator op, Value operand, Value other) {
    bool by_identity =
        op >= OPERATOR_SAME || (op >= OPERATOR_EQUAL && type_kinds(other.type) & ATOM_REFERENCE);
    Objects objects = type_objects(operand.type);
    if (by_identity || operand.type.unknown || !objects.count)
        return operand;
    Value converted = value_make(operand.tag, operand.number,
                                 type_restrict(operand.type, ~(unsigned)ATOM_OBJECT));
    EACH (object, objects) {
        const char *text = object_text(object);
        if (!text)
            return operand;
        converted =
            value_select(value_has_tag(operand, object->tag), value_string(text), converted);
    }
    return converted;
}
