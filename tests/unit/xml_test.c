/* Bytes, places and limits. */
#include "base/limits.h"
#include "read/load.h"
#include "read/xml.h"
#include "reading.h"

#include <string.h>
#include <unistd.h>

static const char *first_id(const char *path) {
    return chart_read(path)->root->children.items[0]->id;
}

static void test_encodings(void) {
    static const char *const documents[] = {
        "\xef\xbb\xbf<?xml version='1.0'?>\r\n<scxml><state id='é'/></scxml>",
        "\n\n <?xml version='1.0'?><scxml><state id='é'/></scxml>",
        "<!-- licence -->\n<?xml version='1.1'?><scxml><state id='é'/></scxml>",
        "<?xml version='1.0' encoding='ISO-8859-1'?><scxml><state id='\xe9'/></scxml>",
        "<?xml version='1.0' encoding='UTF-16'?><scxml><state id='é'/></scxml>",
        "<scxml><state id='\xe9'/></scxml>",
        "<?xml version='1.0' encoding='IBM437'?><scxml><state id='\x82'/></scxml>",
        "\xef\xbb\xbf<?xml version='1.0' encoding='ISO-8859-1'?><scxml><state id='é'/></scxml>",
    };
    for (int i = 0; i < COUNT_OF(documents); i++)
        CU_ASSERT_STRING_EQUAL(first_id(scratch_file("read/bytes.xml", documents[i])), "é");
}

static void test_utf16(void) {
    const char *latin = "<scxml><state id='\xe9'/></scxml>";
    size_t length = 2 * strlen(latin);
    for (size_t big = 0; big < 2; big++) {
        char *bytes = NEW_ARRAY(char, length + 2);
        bytes[big] = '\xff';
        bytes[1 - big] = '\xfe';
        for (size_t i = 0; latin[i]; i++)
            bytes[2 + 2 * i + big] = latin[i];
        CU_ASSERT_STRING_EQUAL(first_id(scratch_bytes("read/16.xml", bytes, length + 2)), "é");
        CU_ASSERT_STRING_EQUAL(first_id(scratch_bytes("read/16.xml", bytes + 2, length)), "é");
    }
}

static void test_places_are_true(void) {
    Chart *chart = body_chart(string_format("%s<state id='é'> <transition xmlns:a='urn:a'\r\n"
                                            "\tevent='>'\r\n  cond = \" ready\"/></state>",
                                            text_repeated("\n", 70000)));
    const Transition *transition = chart->transitions.items[0];
    ASSERT_PLACE(transition->at, 70002, 16);
    ASSERT_PLACE(transition->condition->at, 70004, 12);
}

static void test_bad_files(void) {
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state>\n<transition cond='a < b'/></state>")), "&lt;");
    ASSERT_PLACE(last_failure.at, 3, 21);
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state>")), "malformed XML");
    ASSERT_CONTAINS(FAILURE_OF(document_chart(" \n")), "empty");
    ASSERT_CONTAINS(FAILURE_OF(document_chart("<?xml encoding='klingon'?><scxml/>")), "'klingon'");
    ASSERT_CONTAINS(FAILURE_OF(chart_read(scratch_bytes("read/zero", "abc\0d", 5))),
                    "not a text file");
    ASSERT_CONTAINS(FAILURE_OF(chart_read(scratch_directory())), "cannot read");
}

static void test_internal_entities_are_expanded(void) {
    Chart *chart =
        document_chart("<!DOCTYPE scxml [<!ENTITY n 'one'><!ENTITY s \"<final id='f'/>\">]>"
                       "<scxml><state id='&n;&amp;'/>&s;</scxml>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->children), "one& f");
}

static void test_an_entity_takes_the_namespaces_of_its_use(void) {
    const char *text =
        "<!DOCTYPE a [<!ENTITY inner \"<p:c p:id='1' id='2'/>\">"
        "<!ENTITY outer \"<b>&inner;</b><b xmlns='' xmlns:p='urn:own'>&inner;</b>\">]>"
        "<a xmlns='urn:a' xmlns:p='urn:first'>&outer;<b xmlns:p='urn:last'>&inner;</b></a>";
    Remarks notes = {0};
    const Element *root =
        xml_parse(xml_load(scratch_file("read/spaces.xml", text), &notes), &notes);
    Text seen = {0};
    EACH (child, root->children) {
        const Element *inner = child->children.items[0];
        text_print(&seen, "%s %s; ", child->space ? child->space : "none", inner->space);
        CU_ASSERT_STRING_EQUAL(element_name(inner), "p:c");
        CU_ASSERT(string_equal(inner->attributes.items[0]->space, inner->space));
        CU_ASSERT(string_equal(element_value(inner, "id"), "2"));
    }
    CU_ASSERT_STRING_EQUAL(text_string(&seen), "urn:a urn:first; none urn:own; urn:a urn:last; ");
}

static void test_a_prefix_in_an_entity_gets_no_note(void) {
    Chart *chart = document_chart("<!DOCTYPE scxml [<!ENTITY f \"<s:final id='f'/>\">]>"
                                  "<scxml xmlns='http://www.w3.org/2005/07/scxml' "
                                  "xmlns:s='http://www.w3.org/2005/07/scxml'>&f;</scxml>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->children), "f");
    CU_ASSERT_EQUAL(chart->notes.count + chart->skipped.count, 0);
}

static void test_entities_in_attributes_and_namespaces(void) {
    const char *text = "<!DOCTYPE a [<!ENTITY lines 'x\ny'><!ENTITY space 'urn:p'>]>"
                       "<p:a xmlns:p='&space;' id='&lines;'>&lines;</p:a>";
    Remarks notes = {0};
    const Element *root = xml_parse(xml_load(scratch_file("read/a.xml", text), &notes), &notes);
    CU_ASSERT(string_equal(root->space, "urn:p"));
    CU_ASSERT(string_equal(element_value(root, "id"), "x y"));
    CU_ASSERT_STRING_EQUAL(root->text, "x\ny");
}

static void test_the_strings_of_a_script_are_no_attributes(void) {
    CU_ASSERT_PTR_NULL(FAILURE_OF(
        body_chart(string_format("<script><![CDATA[var t = [1 < 2%s];]]></script><state/>",
                                 text_repeated(", 'a'", LIMIT_ATTRIBUTES + 1)))));
}

static void test_what_is_too_long_is_told_from_what_is_unfinished(void) {
    static const char *const pieces[][2] = {
        {"<!--<", "-->"}, {"<![CDATA[<", "]]>"}, {"<state id='&amp;", "'/>"}, {"&amp;", "&amp;"}};
    const char *filling = text_repeated(text_repeated("x", 1000), 10100);
    for (int i = 0; i < COUNT_OF(pieces); i++)
        ASSERT_CONTAINS(
            FAILURE_OF(body_chart(string_format("%s%s%s", pieces[i][0], filling, pieces[i][1]))),
            "longer than libxml2's limit");
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<!-- too long")), "malformed XML");
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<amplification></state>")), "malformed XML");
}

static void test_external_entities_are_not_read(void) {
    const char *other = scratch_file("read/other.xml", "<state id='leak'/>");
    ASSERT_CONTAINS(FAILURE_OF(document_chart(string_format(
                        "<!DOCTYPE scxml [<!ENTITY e SYSTEM '%s'>]><scxml>&e;</scxml>", other))),
                    "external entity");
    const char *types = scratch_file("read/types.dtd", "<!ENTITY e 'leak'>");
    ASSERT_CONTAINS(FAILURE_OF(document_chart(string_format(
                        "<!DOCTYPE scxml SYSTEM '%s'><scxml><state id='&e;'/></scxml>", types))),
                    "'e'");
}

static void test_entity_limit(void) {
    Text nested = {0};
    text_print(&nested, "<!DOCTYPE scxml [<!ENTITY e0 'ha'>");
    for (int i = 1; i < 10; i++)
        text_print(&nested, "<!ENTITY e%d '%s'>", i,
                   text_repeated(string_format("&e%d;", i - 1), 10));
    text_print(&nested, "]><scxml name='&e9;'>&e9;</scxml>");
    ASSERT_CONTAINS(FAILURE_OF(document_chart(nested.bytes)), "limit");
    const char *wide = string_format("<!DOCTYPE scxml [<!ENTITY e '%s'>]><scxml>%s</scxml>",
                                     text_repeated("x", 10000), text_repeated("&e;", 200));
    ASSERT_CONTAINS(FAILURE_OF(document_chart(wide)), "limit");
}

static const char *states_nested(int depth) {
    return string_format("%s%s", text_repeated("<state>", depth), text_repeated("</state>", depth));
}

static void test_nesting_limit(void) {
    CU_ASSERT_EQUAL(body_chart(states_nested(LIMIT_NESTING - 1))->states.count, LIMIT_NESTING);
    ASSERT_CONTAINS(FAILURE_OF(body_chart(states_nested(LIMIT_NESTING))), "deeper than the limit");
}

static void test_count_limits(void) {
    ASSERT_CONTAINS(FAILURE_OF(body_chart(text_repeated("<state/>", LIMIT_STATES + 1))),
                    "more states than the limit");
    ASSERT_CONTAINS(
        FAILURE_OF(body_chart(string_format(
            "<state>%s</state>", text_repeated("<transition/>", LIMIT_TRANSITIONS + 1)))),
        "more transitions than the limit");
    ASSERT_CONTAINS(FAILURE_OF(body_chart(
                        string_format("<state%s/>", text_repeated(" a=''", LIMIT_ATTRIBUTES + 1)))),
                    "more attributes than the limit");
}

static void test_size_limit(void) {
    const char *path = scratch_file("read/large.scxml", "");
    CU_ASSERT_EQUAL(truncate(path, LIMIT_FILE_BYTES + 1), 0);
    ASSERT_CONTAINS(FAILURE_OF(chart_read(path)), "larger than the limit");
}

SUITE(xml, TEST(test_encodings), TEST(test_utf16), TEST(test_places_are_true), TEST(test_bad_files),
      TEST(test_internal_entities_are_expanded), TEST(test_external_entities_are_not_read),
      TEST(test_an_entity_takes_the_namespaces_of_its_use),
      TEST(test_a_prefix_in_an_entity_gets_no_note),
      TEST(test_what_is_too_long_is_told_from_what_is_unfinished), TEST(test_entity_limit),
      TEST(test_entities_in_attributes_and_namespaces),
      TEST(test_the_strings_of_a_script_are_no_attributes), TEST(test_nesting_limit),
      TEST(test_count_limits), TEST(test_size_limit))
