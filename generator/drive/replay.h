/* Turns a trace into the numeric script that a checker replays. Each line of the script starts with
 * the line of the trace that it stands for:
 *
 *     LINE move NUMBER      LINE wait UNITS      LINE choice NUMBER VALUE      LINE lap
 *     LINE race
 */
#ifndef DRIVE_REPLAY_H
#define DRIVE_REPLAY_H

#include "model/model.h"
#include "read/trace.h"

/* Fails on a move, a choice or a value that the model does not have. */
Text replay_script(const Model *model, Trace trace);

#endif
