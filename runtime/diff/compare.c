#include "diff/compare.h"

#include "findings/chart.h"

const LurchMeaning *lurch_output_meaning(const Side *side, int place) {
    return &side->about->meanings[side->runner.notes.items[side->outputs.items[place]].value];
}

OutputValue lurch_output_value(const Side *side, int place, int part) {
    const Pick *notes = &side->runner.notes.items[side->outputs.items[place] + 1 + 2 * part];
    double tag, number;
    memcpy(&tag, &notes[0].value, sizeof tag);
    memcpy(&number, &notes[1].value, sizeof number);
    return (OutputValue){(int)tag, number};
}

bool lurch_side_finished(const Side *side) {
    const LurchModel *model = side->runner.model;
    return side->ending == ENDED_CALM && model->holds(side->runner.state, model->finished);
}

/* How the side first answered the question in this step, or -1. */
static int first_answer(const Side *side, int question) {
    EACH (telling, side->guesses)
        if (side->about->meanings[*telling].question == question)
            return side->about->meanings[*telling].answer;
    return -1;
}

static void notes_read(Side *side) {
    const LurchQuestion *questions = side->lockstep->pair->questions.items;
    side->outputs.count = side->guesses.count = 0;
    EACH (note, side->runner.notes) {
        if (note->choice != LURCH_TOLD)
            continue;
        const LurchMeaning *meaning = &side->about->meanings[note->value];
        if (meaning->output >= 0)
            PUSH(side->outputs, (int)(note - side->runner.notes.items));
        else if (meaning->question >= 0 && !questions[meaning->question].repeats &&
                 first_answer(side, meaning->question) < 0)
            PUSH(side->guesses, (int)note->value);
    }
}

/* A chart may use an answer that it remembers from an earlier step, when the other did not ask. Or
 * one may take `mode == 'a'` to hold, and the other `mode == 'b'`. No host does either. */
static bool guesses_conflict(const Side sides[static 2]) {
    const LurchQuestion *questions = sides->lockstep->pair->questions.items;
    EACH (first, sides[0].guesses)
        EACH (second, sides[1].guesses) {
            const LurchMeaning *a = &sides[0].about->meanings[*first],
                               *b = &sides[1].about->meanings[*second];
            LurchQuestion about_a = questions[a->question], about_b = questions[b->question];
            if (a->question == b->question && a->answer != b->answer)
                return true;
            if (a->answer && b->answer && about_a.operand >= 0 &&
                about_a.operand == about_b.operand && about_a.constant != about_b.constant &&
                first_answer(&sides[0], b->question) != 1 &&
                first_answer(&sides[1], a->question) != 1)
                return true;
        }
    return false;
}

static bool values_equal(const Side sides[static 2], OutputValue a, OutputValue b) {
    if (a.tag == LURCH_TAG_NUMBER || a.tag == LURCH_TAG_BOOLEAN)
        return a.tag == b.tag &&
               (a.number == b.number || (a.number != a.number && b.number != b.number));
    return b.tag != LURCH_TAG_NUMBER && b.tag != LURCH_TAG_BOOLEAN &&
           strcmp(sides[0].runner.model->atoms.items[a.tag],
                  sides[1].runner.model->atoms.items[b.tag]) == 0;
}

/* Only a source that both outputs have can be compared. */
static bool sources_equal(const Side sides[static 2], int place) {
    const LurchMeaning *old = lurch_output_meaning(&sides[0], place),
                       *new = lurch_output_meaning(&sides[1], place);
    EACH (a, old->parts)
        EACH (b, new->parts)
            if (!a->text && !b->text && a->spelling == b->spelling &&
                !values_equal(sides,
                              lurch_output_value(&sides[0], place, (int)(a - old->parts.items)),
                              lurch_output_value(&sides[1], place, (int)(b - new->parts.items))))
                return false;
    return true;
}

/* An unknown value is taken to be the same if it is written the same, as a guess is. */
static bool outputs_equal(Side sides[static 2], int place) {
    const LurchMeaning *old = lurch_output_meaning(&sides[0], place),
                       *new = lurch_output_meaning(&sides[1], place);
    bool equal = old->output == new->output;
    for (int part = 0; equal && part < old->parts.count && old->parts.items[part].text; part++) {
        OutputValue a = lurch_output_value(&sides[0], place, part),
                    b = lurch_output_value(&sides[1], place, part);
        sides[0].unknown = a.tag == TAG_UNKNOWN ? old : sides[0].unknown;
        sides[1].unknown = b.tag == TAG_UNKNOWN ? new : sides[1].unknown;
        equal = a.tag == TAG_UNKNOWN || b.tag == TAG_UNKNOWN
                    ? old->parts.items[part].spelling == new->parts.items[part].spelling
                    : values_equal(sides, a, b);
    }
    return equal && sources_equal(sides, place);
}

/* A step that was not followed to its end may have more outputs to come. */
static bool outputs_differ(Lockstep *lockstep) {
    Side *sides = lockstep->sides;
    int counts[] = {sides[0].outputs.count, sides[1].outputs.count};
    for (lockstep->subject = 0; lockstep->subject < MIN(counts[0], counts[1]); lockstep->subject++)
        if (!outputs_equal(sides, lockstep->subject))
            return true;
    return counts[0] != counts[1] && sides[counts[1] < counts[0]].ending == ENDED_CALM;
}

/* The innermost state says the most, and comes last. */
static bool states_differ(Lockstep *lockstep) {
    const Runner *old = &lockstep->sides[0].runner, *new = &lockstep->sides[1].runner;
    const LurchMatch *states = lockstep->pair->states.items;
    for (lockstep->subject = lockstep->pair->states.count - 1; lockstep->subject >= 0;
         lockstep->subject--)
        if (lurch_active(old->model, old->state, states[lockstep->subject].of[0]) !=
            lurch_active(new->model, new->state, states[lockstep->subject].of[1]))
            return true;
    return false;
}

Outcome lurch_sides_compare(Lockstep *lockstep) {
    Side *sides = lockstep->sides;
    EACH_SIDE (number)
        notes_read(&sides[number]);
    if (guesses_conflict(sides))
        return STEP_IMPOSSIBLE;
    if (outputs_differ(lockstep))
        return STEP_OTHER_OUTPUT;
    EACH_SIDE (number) {
        if (sides[number].ending == ENDED_IN_LIVELOCK && sides[!number].ending == ENDED_CALM)
            return STEP_OTHER_LIVELOCK;
        if (sides[number].ending == ENDED_IN_ERROR && sides[!number].ending == ENDED_CALM)
            return STEP_OTHER_ERROR;
    }
    if (sides[0].ending != ENDED_CALM || sides[1].ending != ENDED_CALM)
        return STEP_CUT;
    if (lurch_side_finished(&sides[0]) != lurch_side_finished(&sides[1]))
        return STEP_OTHER_FINISH;
    return states_differ(lockstep) ? STEP_OTHER_STATE : STEP_ALIKE;
}
