/* A difference, and what a comparison left out, in words. */
#include "diff/account.h"

#include "diff/compare.h"
#include "findings/chart.h"

static const char *const SIDE_NAMES[] = {"old", "new"};

static void strings_include(Strings *strings, const char *text) {
    EACH (known, *strings)
        if (strcmp(*known, text) == 0)
            return;
    PUSH(*strings, text);
}

/* The fewest digits that give the number back. */
static const char *number_text(double number) {
    const char *brief = lurch_format("%.15g", number);
    return number != number                ? "NaN"
           : strtod(brief, NULL) == number ? brief
                                           : lurch_format("%.17g", number);
}

static const char *value_text(const Side *side, int place, int part) {
    OutputValue value = lurch_output_value(side, place, part);
    switch (value.tag) {
    case TAG_UNKNOWN: return lurch_output_meaning(side, place)->parts.items[part].text;
    case LURCH_TAG_NUMBER: return number_text(value.number);
    case LURCH_TAG_BOOLEAN: return value.number != 0 ? "true" : "false";
    default: return side->runner.model->atoms.items[value.tag];
    }
}

static const char *output_text(const Side *side, int place) {
    const LurchMeaning *meaning = lurch_output_meaning(side, place);
    const char *title = side->runner.model->tellings.items[meaning - side->about->meanings].text;
    Strings words = {0}, arguments = {0}, sources = {0};
    PUSH(words, title);
    for (int at = 0; at < meaning->parts.count; at++) {
        LurchPart part = meaning->parts.items[at];
        const char *value = value_text(side, place, at),
                   *shown = part.key && *part.key ? lurch_format("%s=%s", part.key, value) : value;
        bool says_nothing =
            part.text ? strcmp(shown, "delay=0") == 0 : strcmp(value, "undefined") == 0;
        if (!says_nothing)
            PUSH(*(!part.text ? &sources : part.key ? &words : &arguments), shown);
    }
    const char *text = strncmp(title, "calls ", strlen("calls ")) == 0
                           ? lurch_format("%s(%s)", title, lurch_concatenate(arguments, ", "))
                           : lurch_concatenate(words, " ");
    return sources.count ? lurch_format("%s with %s", text, lurch_concatenate(sources, " ")) : text;
}

/* An invoked chart's states have its name in front. */
static const char *state_text(const LurchModel *model, int state) {
    return model->states.items[state].machine ? lurch_state_name(model, state)
                                              : model->states.items[state].id;
}

static SideStep side_step(const Side *side) {
    enum { MOST_OUTPUTS = 64 };
    const LurchModel *model = side->runner.model;
    SideStep step = {.finished = lurch_side_finished(side), .settled = side->ending == ENDED_CALM};
    Numbers active = step.settled ? lurch_active_atoms(model, side->runner.state) : (Numbers){0};
    Numbers fired = {0};
    EACH (state, active)
        PUSH(step.active, state_text(model, *state));
    for (int place = 0; place < side->outputs.count && (step.settled || place < MOST_OUTPUTS);
         place++)
        PUSH(step.outputs, output_text(side, place));
    EACH (note, side->runner.notes)
        if (note->choice == LURCH_FIRED)
            lurch_numbers_include(&fired, (int)note->value);
    EACH (transition, fired)
        PUSH(step.fired, model->transitions.items[*transition].at);
    return step;
}

/* The input's line in a trace of this chart, with its payload. NULL if it does not get it. */
static const char *input_line(const Side *side, int move) {
    const LurchModel *model = side->runner.model;
    Strings payload = {0};
    if (move < 0)
        return NULL;
    EACH (pick, side->runner.made)
        if (pick->choice >= 0 && CHOICE(model, *pick)->kind == LURCH_CHOICE_FIELD)
            PUSH(payload,
                 lurch_format("%s%s", CHOICE(model, *pick)->name, VALUE_TEXT(model, *pick)));
    PUSH(payload, model->moves.items[move].payload_end);
    const char *json = lurch_concatenate(payload, "");
    return lurch_format("%s%s%s", model->moves.items[move].line, *json ? " " : "", json);
}

static void choices_add(Difference *difference, ShownStep *step, const Side *side, int number) {
    const LurchModel *model = side->runner.model;
    EACH (pick, side->runner.made) {
        const LurchChoice *choice = pick->choice >= 0 ? CHOICE(model, *pick) : NULL;
        if (!choice || (choice->kind != LURCH_CHOICE_GUESS && choice->kind != LURCH_CHOICE_DETAIL))
            continue;
        const char *word = choice->kind == LURCH_CHOICE_GUESS ? "guess" : "choose",
                   *value = VALUE_TEXT(model, *pick);
        PUSH(difference->traces[number], lurch_format("@%s %s = %s", word, choice->name, value));
        strings_include(&step->choices, lurch_format("@%s %s = %s", word, choice->text, value));
        bool is_shared = false;
        const Side *other = &side->lockstep->sides[!number];
        for (int at = 0; at < other->runner.model->choices.count; at++)
            is_shared |= other->about->questions[at] == side->about->questions[pick->choice];
        if (!is_shared)
            strings_include(&difference->assumed,
                            lurch_format("only the %s chart asks '%s', so it can have any answer",
                                         SIDE_NAMES[number], choice->text));
        else if (choice->guessed)
            strings_include(&difference->assumed, lurch_format("%s is %s", choice->text, value));
    }
}

static void step_add(Difference *difference, const Lockstep *lockstep) {
    JointMove move = lockstep->move;
    double waited = (double)move.wait / lockstep->sides[0].runner.model->time_scale;
    ShownStep step = {.milliseconds = waited};
    if (difference->steps.count)
        step.milliseconds += difference->steps.items[difference->steps.count - 1].milliseconds;
    EACH_SIDE (number) {
        const Side *side = &lockstep->sides[number];
        const char *line =
            move.input >= 0 ? input_line(side, lockstep->pair->inputs.items[move.input].of[number])
            : move.input == JOINT_WAIT ? lurch_format("+%.15g", waited)
                                       : NULL;
        if (line)
            PUSH(difference->traces[number], step.label = line);
        choices_add(difference, &step, side, number);
        step.sides[number] = side_step(side);
    }
    PUSH(difference->steps, step);
}

static void output_explain(Difference *difference, const Lockstep *lockstep) {
    const char *texts[2] = {0};
    int place = lockstep->subject;
    bool has_unknown = false;
    EACH_SIDE (number) {
        const Side *side = &lockstep->sides[number];
        if (place >= side->outputs.count)
            continue;
        texts[number] = output_text(side, place);
        difference->at = lurch_output_meaning(side, place)->at;
        for (int part = 0; part < lurch_output_meaning(side, place)->parts.count; part++)
            has_unknown |= lurch_output_value(side, place, part).tag == TAG_UNKNOWN;
    }
    difference->kind = "output";
    difference->message =
        texts[0] && texts[1]
            ? lurch_format("the old chart %s, where the new one %s", texts[0], texts[1])
            : lurch_format("only the %s chart %s", SIDE_NAMES[!texts[0]], texts[!texts[0]]);
    if (has_unknown && texts[0] && texts[1] &&
        lurch_output_meaning(&lockstep->sides[0], place)->output ==
            lurch_output_meaning(&lockstep->sides[1], place)->output)
        PUSH(difference->assumed,
             "unknown values differ if their text does, or the data that it reads");
}

static void error_explain(Difference *difference, const Side sides[static 2]) {
    int only = sides[1].ending == ENDED_IN_ERROR;
    const LurchModel *model = sides[only].runner.model;
    difference->kind = "error";
    difference->message = lurch_format("only in the %s chart, %s", SIDE_NAMES[only],
                                       model->faults.items[sides[only].error].message);
    difference->at = model->faults.items[sides[only].error].at;
}

/* Any other difference is placed at a transition that has just fired. */
static void outcome_explain(Difference *difference, const Lockstep *lockstep, Outcome outcome) {
    const Side *sides = lockstep->sides;
    const SideStep *last = difference->steps.items[difference->steps.count - 1].sides;
    int only = outcome == STEP_OTHER_LIVELOCK ? !last[1].settled : last[1].finished;
    if (outcome == STEP_OTHER_STATE) {
        const int *state = lockstep->pair->states.items[lockstep->subject].of;
        only = lurch_active(sides[1].runner.model, sides[1].runner.state, state[1]);
        difference->kind = "state";
        difference->message = lurch_format("only the %s chart is in '%s'", SIDE_NAMES[only],
                                           state_text(sides[only].runner.model, state[only]));
    } else {
        difference->kind = outcome == STEP_OTHER_FINISH ? "finish" : "livelock";
        difference->message =
            lurch_format("only the %s chart %s", SIDE_NAMES[only],
                         outcome == STEP_OTHER_FINISH ? "has finished" : "is in a livelock");
    }
    const SideStep *moved = &last[last[1].fired.count > 0];
    difference->at = moved->fired.count ? moved->fired.items[0] : sides[1].runner.model->at;
}

Difference *lurch_difference_explain(Lockstep *lockstep, JointPath path) {
    Difference *difference = NEW(Difference, 1);
    Outcome outcome = STEP_ALIKE;
    EACH (step, path) {
        outcome = lurch_lockstep_repeat(lockstep, step);
        step_add(difference, lockstep);
        lurch_lockstep_advance(lockstep);
    }
    if (!path.count || !lurch_differs(outcome))
        lurch_fail("a difference did not show when its trace was run again");
    if (outcome == STEP_OTHER_OUTPUT)
        output_explain(difference, lockstep);
    else if (outcome == STEP_OTHER_ERROR)
        error_explain(difference, lockstep->sides);
    else
        outcome_explain(difference, lockstep, outcome);
    return difference;
}

static const char *placed(LurchPlace at, const char *text) {
    return at.file ? lurch_format("%s:%d: %s", at.file, at.line, text) : text;
}

static void remarks_add(Strings *gaps, const char *verb, int side, const LurchRemark *remarks,
                        int count) {
    if (count)
        PUSH(*gaps, lurch_format("%s in the %s chart: %s%s", verb, SIDE_NAMES[side],
                                 placed(remarks->at, remarks->text),
                                 count > 1 ? lurch_format(" (and %d more)", count - 1) : ""));
}

static void side_gaps_add(Strings *gaps, const Side *side, int number) {
    const LurchModel *model = side->runner.model;
    for (int fault = 0; fault < model->faults.count; fault++)
        if (side->cut_by[fault])
            PUSH(*gaps, lurch_format("a run of the %s chart was cut: %s", SIDE_NAMES[number],
                                     placed(model->faults.items[fault].at,
                                            model->faults.items[fault].message)));
    if (side->cut_by[model->faults.count])
        PUSH(*gaps, lurch_format("a run of the %s chart was cut in a step that does not end",
                                 SIDE_NAMES[number]));
    remarks_add(gaps, "guessed", number, model->guessed.items, model->guessed.count);
    remarks_add(gaps, "skipped", number, model->skipped.items, model->skipped.count);
}

Strings lurch_gaps_list(const Lockstep *lockstep) {
    const LurchPair *pair = lockstep->pair;
    const Side *sides = lockstep->sides;
    Strings gaps = {0};
    EACH_SIDE (number)
        side_gaps_add(&gaps, &sides[number], number);
    const LurchMeaning *unknown = sides[1].unknown ? sides[1].unknown : sides[0].unknown;
    if (unknown)
        PUSH(gaps,
             lurch_format("an unknown value or an object is compared by its text, as at %s:%d",
                          unknown->at.file, unknown->at.line));
    EACH (gap, pair->gaps)
        PUSH(gaps, *gap);
    bool invokes = sides[0].runner.model->machines > 1 || sides[1].runner.model->machines > 1;
    if (pair->allows_races && lockstep->was_busy && (pair->inputs.count || invokes))
        PUSH(gaps, "nothing overtakes a queued event or a due timer; if your runtime has no such "
                   "races, say: races 0");
    if (lockstep->chose_order)
        PUSH(gaps,
             "where several invoked charts have events queued, they take them in one order only");
    return gaps;
}
