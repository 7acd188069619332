/* The two models number their parts each in its own way. This matches them by name: states by their
 * ids, inputs by their events, and guesses and outputs by their text. */
#include "emit/c_pair.h"

#include "base/map.h"
#include "emit/c_expr.h"
#include "emit/c_slice.h"
#include "emit/m4.h"

#include <ctype.h>

/* Numbers strings in the order in which it meets them. */
typedef struct {
    Map numbers;
    int count;
} Numbering;

typedef struct {
    Numbering questions, spellings;
    Text question_rows;
} Matcher;

static int number_of(Numbering *numbering, const char *string) {
    int *number = map_get_or_new(&numbering->numbers, string, sizeof *number);
    if (!*number)
        *number = ++numbering->count;
    return *number - 1;
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80 || byte == '_';
}

/* Source text with one kind of quote. Outside its strings, it has spaces only between words. */
static const char *without_layout(const char *source) {
    Text text = {0};
    char last = ' '; /* that was no space */
    for (char quote = '\0'; *source; source++) {
        if (quote && *source == '\\' && source[1]) {
            text_append(&text, source++, 2);
        } else if (quote ? *source == quote : strchr("'\"", *source) != NULL) {
            quote = (char)(quote ? '\0' : *source);
            text_add(&text, "\1");
        } else if (quote || *source != ' ' || (is_in_word(last) && is_in_word(source[1]))) {
            text_append(&text, source, 1);
        }
        if (*source != ' ')
            last = *source;
    }
    return text_string(&text);
}

static int spelling_of(Matcher *matcher, const char *source) {
    return source ? number_of(&matcher->spellings, without_layout(source)) : NONE;
}

static int question_of(Matcher *matcher, const Choice *choice) {
    if (choice->kind == LURCH_CHOICE_TIME)
        return NONE;
    /* The labels of a <target prob> are states, which may have been renamed. */
    const char *labels = choice->chance && choice->path ? "" : names_join(choice->labels, " ");
    const char *key =
        string_format("%s\n%s\n%lld", choice->path ? choice->path : without_layout(choice->text),
                      labels, (long long)choice->offset);
    int known = matcher->questions.count, number = number_of(&matcher->questions, key);
    if (number == known)
        m4_call(&matcher->question_rows, "put_question", "ddb",
                spelling_of(matcher, choice->operand),
                choice->constant ? number_of(&matcher->spellings, choice->constant) : NONE,
                choice->chance || choice->is_volatile);
    return number;
}

static void output_add(Matcher *matcher, Text *rows, const Observation *output) {
    Text parts = {0}, form = {0};
    text_add(&form, without_layout(output->name));
    EACH (key, output->keys) {
        const char *text = output->texts.items[key_at];
        if (text) /* and so it is no source */
            text_print(&form, "\n%s", key ? key : "");
        m4_call(&parts, "put_part", "ccd", c_string(key), c_string(text),
                spelling_of(matcher, text ? text : key));
    }
    m4_call(rows, "put_output", "dccd", number_of(&matcher->spellings, text_string(&form)),
            c_place(output->at), text_string(&parts), output->keys.count);
}

static void side_add(Matcher *matcher, Text *calls, const ComparedModel *side, int number) {
    Names questions = {0};
    Map guesses = {0};
    Text meanings = {0};
    EACH (choice, side->model->choices) {
        PUSH(questions, string_format("%d", question_of(matcher, &choice)));
        if (choice.kind == LURCH_CHOICE_GUESS && string_equal(choice.labels.items[0], "false"))
            map_put(&guesses, choice.text, &side->model->choices.items[choice_at]);
    }
    PUSH(questions, "-1");
    EACH (telling, side->model->tellings) {
        const Observation *about = telling.observation;
        const Choice *guess =
            about && about->kind == OBSERVED_GUESS ? map_get(&guesses, about->name) : NULL;
        if (about && about->kind == OBSERVED_CALL)
            output_add(matcher, &meanings, about);
        else
            m4_call(&meanings, "put_guess", "dd", guess ? question_of(matcher, guess) : NONE,
                    guess ? about->outcome : 0);
    }
    m4_call(calls, "put_side", "cccc", c_slice_name(number), c_string(side->path),
            c_list(questions, 3, 40), text_string(&meanings));
}

static void states_define(Text *input, const ComparedModel sides[static 2]) {
    Map old = {0};
    Text rows = {0};
    int count = 0;
    EACH (name, sides[0].states)
        if (name)
            map_put(&old, name, &sides[0].states.items[name_at]);
    EACH (name, sides[1].states) {
        const char **twin = name ? map_get(&old, name) : NULL;
        if (twin)
            m4_call(&rows, "put_match", "dd", (int)(twin - sides[0].states.items), name_at);
        count += twin != NULL;
    }
    m4_define_table(input, "states", &rows, count);
}

static const char *input_name(const ComparedModel *side, int move) {
    int event = side->model->moves.items[move].event;
    return side->recipients.items[move] ? side->model->events.items[event].name : NULL;
}

/* How two inputs may match, from the closest way. */
typedef enum { BY_NAME_AND_CHART, BY_NAME, BY_SERVICE, LIKENESSES } Likeness;

static bool inputs_match(const ComparedModel sides[static 2], int old, int new, Likeness likeness) {
    if (likeness == BY_SERVICE)
        return sides[0].services.items[old] &&
               string_equal(sides[0].services.items[old], sides[1].services.items[new]);
    return string_equal(input_name(&sides[0], old), input_name(&sides[1], new)) &&
           (likeness == BY_NAME ||
            string_equal(sides[0].recipients.items[old], sides[1].recipients.items[new]));
}

/* The first matching move of the new chart that is not yet taken. */
static int twin_find(const ComparedModel sides[static 2], int move, const bool *taken,
                     Likeness likeness) {
    EACH (recipient, sides[1].recipients)
        if (recipient && !taken[recipient_at] && inputs_match(sides, move, recipient_at, likeness))
            return recipient_at;
    return NONE;
}

/* An event may be for another of the invoked charts than it was, or for more or fewer of them. */
static void inputs_define(Text *input, const ComparedModel sides[static 2]) {
    int *twins = NEW_ARRAY(int, sides[0].recipients.count), count = 0;
    bool *taken = NEW_ARRAY(bool, sides[1].recipients.count);
    Text rows = {0};
    for (Likeness likeness = 0; likeness < LIKENESSES; likeness++)
        EACH (recipient, sides[0].recipients) {
            if (!recipient || (likeness > 0 && twins[recipient_at] != NONE))
                continue;
            twins[recipient_at] = twin_find(sides, recipient_at, taken, likeness);
            if (twins[recipient_at] != NONE)
                taken[twins[recipient_at]] = true;
        }
    EACH (recipient, sides[0].recipients)
        if (recipient && ++count)
            m4_call(&rows, "put_match", "dd", recipient_at, twins[recipient_at]);
    EACH (recipient, sides[1].recipients)
        if (recipient && !taken[recipient_at] && ++count)
            m4_call(&rows, "put_match", "dd", NONE, recipient_at);
    m4_define_table(input, "inputs", &rows, count);
}

static void lines_define(Text *input, const char *name, Names lines) {
    Text rows = {0};
    EACH (line, lines)
        m4_call(&rows, "put_line", "c", c_string(line));
    m4_define_table(input, name, &rows, lines.count);
}

CSource c_pair_emit(const Pair *pair, const char *templates) {
    Matcher matcher = {0};
    Text input = {0}, sides = {0};
    CSource source = {0};
    for (int side = 0; side < 2; side++) {
        side_add(&matcher, &sides, &pair->sides[side], side);
        text_add(&source.text, text_string(&pair->sources[side].text));
        source.weight += pair->sources[side].weight;
    }
    m4_define_calls(&input, "sides", &sides);
    m4_define_table(&input, "questions", &matcher.question_rows, matcher.questions.count);
    states_define(&input, pair->sides);
    inputs_define(&input, pair->sides);
    m4_define_number(&input, "divisor", pair->divisor);
    m4_define_number(&input, "shortest", pair->shortest);
    m4_define_number(&input, "tick", pair->tick);
    m4_define_number(&input, "margin", pair->margin);
    m4_define_flag(&input, "allows_races", pair->allows_races);
    lines_define(&input, "gaps", pair->gaps);
    lines_define(&input, "notes", pair->notes);
    Text tables = m4_run(&input, templates, string_words("c_pair"), c_byte_spell);
    text_add(&source.text, text_string(&tables));
    return source;
}
