#include "read/settings.h"
#include "suite.h"

static Settings settings_of(const char *text) {
    Settings settings = {0};
    settings_read_file(&settings, scratch_file("read/chart.lurch", text));
    return settings;
}

static void test_every_setting(void) {
    Settings settings =
        settings_of("semantics sync\ninvariant n < 3\nreachable In('a')\nprogress p\n"
                    "leads-to s == '~>' ~> b\nend e\nrange n -1 .. 9\ninternal a b\n"
                    "host h\nclosed\nqueue 4\ntick 250\nignore sink 'my state' go");
    CU_ASSERT(settings.semantics == SEMANTICS_SYNC && settings.closed);
    CU_ASSERT(settings.queue == 4 && settings.tick == 250);
    Names keywords = {0};
    EACH (claim, settings.claims)
        PUSH(keywords, claim.keyword);
    CU_ASSERT_STRING_EQUAL_FATAL(names_join(keywords, " "),
                                 "invariant reachable progress leads-to end range");
    CU_ASSERT_STRING_EQUAL(settings.claims.items[0].text, "n < 3");
    CU_ASSERT_STRING_EQUAL(settings.claims.items[3].response->name, "b");
    CU_ASSERT(settings.ranges.items[0].low == -1 && settings.ranges.items[0].high == 9);
    CU_ASSERT(settings.internal.count == 2 && settings.host.count == 1);
    CU_ASSERT_STRING_EQUAL(settings.ignores.items[0].state, "my state");
    CU_ASSERT_STRING_EQUAL(settings.ignores.items[0].event, "go");
}

static void test_requirements(void) {
    Settings settings =
        settings_of("[SR 1] never Called('erase', -1) after Got('for') for 2.5s\n"
                    "leads-to s == 'within' ~> Left('a') within 30ms\n"
                    "invariant [1, 2].includes(n)\nreply read() -> ok | failed within 1s");
    CU_ASSERT_EQUAL_FATAL(settings.claims.count, 3);
    const Claim *never = &settings.claims.items[0], *leads_to = never + 1, *invariant = never + 2;
    CU_ASSERT_STRING_EQUAL(never->label, "SR 1");
    CU_ASSERT(never->happenings.count == 2 && never->limit.milliseconds == 2500);
    CU_ASSERT_STRING_EQUAL(constant_show(never->happenings.items[0].values.items[0]), "-1");
    CU_ASSERT_STRING_EQUAL(never->after->text, "Got('for')");
    CU_ASSERT_STRING_EQUAL(leads_to->condition->text, "s == 'within'");
    CU_ASSERT(leads_to->limit.milliseconds == 30 && !leads_to->label && !invariant->label);
    const ReplySetting *reply = settings.replies.items;
    CU_ASSERT(reply->request.kind == HAPPENING_CALLED && reply->answers.count == 2);
}

static void test_input_fields(void) {
    InputSetting input =
        settings_of("input coin data=1..5 _event.data.a.b=1.5,true, null,'x, y',red "
                    "when=1 when n < 2")
            .inputs.items[0];
    CU_ASSERT_EQUAL_FATAL(input.fields.count, 3);
    const FieldSetting *fields = input.fields.items;
    CU_ASSERT(string_equal(fields[0].name, "data") && fields[0].high == 5 &&
              !fields[0].values.count);
    CU_ASSERT_STRING_EQUAL(fields[1].name, "a.b");
    Names shown = {0};
    EACH (value, fields[1].values)
        PUSH(shown, constant_show(value));
    CU_ASSERT_STRING_EQUAL(names_join(shown, "|"), "1.5|true|null|\"x, y\"|\"red\"");
    CU_ASSERT_STRING_EQUAL(fields[2].name, "when");
    CU_ASSERT_EQUAL(input.when->op, OPERATOR_LESS);
}

static void test_whole_payload(void) {
    Settings settings = settings_of("input a =0..1\ninput b _event.data=x\ninput c");
    CU_ASSERT_STRING_EQUAL(settings.inputs.items[0].fields.items[0].name, "");
    CU_ASSERT_STRING_EQUAL(settings.inputs.items[1].fields.items[0].name, "");
    CU_ASSERT(settings.inputs.items[2].fields.count == 0 && !settings.inputs.items[2].when);
}

static void test_files_as_saved(void) {
    Settings settings =
        settings_of("\xef\xbb\xbf# note\r\n\r\n\tqueue\t3 \r\n  # more\rhost caf\xc3\xa9");
    CU_ASSERT_EQUAL(settings.queue, 3);
    CU_ASSERT_STRING_EQUAL(settings.host.items[0].text, "café");
    CU_ASSERT_EQUAL(settings.host.items[0].at.line, 5);
    settings_read_file(&settings,
                       scratch_bytes("read/16.lurch", "\xff\xfet\0i\0c\0k\0 \0007\0", 14));
    CU_ASSERT_EQUAL(settings.tick, 7);
}

static void test_mistakes_have_a_place(void) {
    static const struct {
        const char *line, *message;
        int column;
    } cases[] = {
        {"invarient x", "did you mean 'invariant'?", 1},
        {"semantics synch", "did you mean 'sync'?", 11},
        {"invariant", "expected an expression", 10},
        {"invariant n < )", "')'", 15},
        {"leads-to a", "'~>'", 10},
        {"range n 5..1", "is empty", 9},
        {"range n 0..1.5", "whole number", 12},
        {"range n 0..99999999999999999999", "limit", 12},
        {"input e n", "expected '='", 10},
        {"input e n=0.5..2", "two whole numbers", 11},
        {"input e n='a", "closing quote", 11},
        {"input e a=1 a.b=2", "overlaps", 13},
        {"closed yes", "the end of the line", 8},
        {"queue 0", "from 1", 7},
        {"queue 3 # few", "a line of its own", 9},
        {"tick 0.5", "whole number", 6},
        {"never Enterd('a')", "did you mean 'Entered'?", 7},
        {"never Got(go)", "a name in quotes", 11},
        {"never a after b for soon", "expected a time", 21},
        {"never a until b after c", "the form is", 17},
        {"never _event.data", "beside Got()", 7},
        {"invariant Sent('a')", "only in stable states", 11},
        {"never Got('a') && n && Sent('a')", "never true at one moment", 24},
        {"never Got('a') && Got('ab')", "never true at one moment", 19},
        {"never Sent('a.up') && Sent('b.up')", "never true at one moment", 23},
        {"never Left('on') && Left('button')", "never true at one moment", 21},
        {"never Called('f') && Called('f.g')", "never true at one moment", 22},
        {"ltl G ({a} U", "expected", 13},
        {"ltl G {a", "no matching '}'", 7},
        {"fairness week", "did you mean 'weak'?", 10},
        {"ignore deadlok a", "did you mean 'deadlock'?", 8},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_CONTAINS(FAILURE_OF(settings_of(string_format("\n%s\n", cases[i].line))),
                        cases[i].message);
        CU_ASSERT(last_failure.at.line == 2 && last_failure.at.column == cases[i].column);
    }
}

static void test_happenings_that_can_share_a_moment(void) {
    Settings settings = settings_of("never Got('a') && Got('*')\n"
                                    "never Sent('key.up') && Sent('key')\n"
                                    "never Dropped('pump.key') && Dropped('key.up')\n"
                                    "never Got('stop') && Got('pump.*')\n"
                                    "never Entered('idle') && Entered('pump.idle')\n"
                                    "never Called('erase', 1) && Called('flash.erase')\n");
    CU_ASSERT_EQUAL(settings.claims.count, 6);
}

static void test_flags(void) {
    bool takes_value;
    CU_ASSERT(settings_has_keyword("leads-to", &takes_value) && takes_value);
    CU_ASSERT(settings_has_keyword("closed", &takes_value) && !takes_value);
    CU_ASSERT_FALSE(settings_has_keyword("seed", &takes_value));
    Settings settings = settings_of("queue 3");
    settings_add_flag(&settings, "queue", "5");
    settings_add_flag(&settings, "closed", NULL);
    CU_ASSERT(settings.queue == 5 && settings.closed);
    ASSERT_CONTAINS(FAILURE_OF(settings_add_flag(&settings, "range", "n")), "such as 0..9");
    CU_ASSERT_STRING_EQUAL(last_failure.at.source->path, "--range");
}

SUITE(settings, TEST(test_every_setting), TEST(test_requirements), TEST(test_input_fields),
      TEST(test_whole_payload), TEST(test_files_as_saved), TEST(test_mistakes_have_a_place),
      TEST(test_happenings_that_can_share_a_moment), TEST(test_flags))
