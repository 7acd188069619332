m4_divert(-1)
The end of a checker for lurch diff, which follows its two models. runtime/lurch_pair.h says what
the tables mean. Each ends with a row that is not counted, since C has no empty arrays.

m4_define(`put_match', ``        {{$1, $2}},
'')
m4_define(`put_question', ``        {$1, $2, $3},
'')
m4_define(`put_line', ``        $1,
'')
m4_define(`put_part', ``{$1, $2, $3}, '')
QUESTION, ANSWER.
m4_define(`put_guess', ``            {.question = $1, .answer = $2, .output = -1},
'')
NUMBER, PLACE, PARTS and their COUNT.
m4_define(`put_output', ``            {-1, 0, $1, $2, {(const LurchPart[]){'$3`{0}}, $4}},
'')
The name of its MODEL, its PATH, its QUESTIONS and its MEANINGS.
m4_define(`put_side', ``        {&$1, $2, (const int[]){$3}, (const LurchMeaning[]){
'$4`            {0}}},
'')

m4_divert(0)m4_dnl

// ---- How the two models meet.
#include "lurch_pair.h"

static const LurchPair pair = {
    .sides = {
the_sides    },
    .inputs = {(const LurchMatch[]){
the_inputs        {{0}}}, the_inputs_count},
    .states = {(const LurchMatch[]){
the_states        {{0}}}, the_states_count},
    .questions = {(const LurchQuestion[]){
the_questions        {0}}, the_questions_count},
    .divisor = the_divisor, .shortest = the_shortest, .tick = the_tick, .margin = the_margin,
    .allows_races = the_allows_races,
    .gaps = {(const char *const[]){
the_gaps        NULL}, the_gaps_count},
    .notes = {(const char *const[]){
the_notes        NULL}, the_notes_count},
};

int main(int argc, char **argv) {
    return lurch_diff_main(&pair, argc, argv);
}
