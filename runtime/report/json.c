/* The report as JSON, in format 1. */
#include "report/json_writer.h"
#include "report/report.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_states(Json *json, const char *key, const LurchModel *model, Numbers states) {
    lurch_json_open(json, key, '[');
    EACH (state, states)
        lurch_json_string(json, NULL, lurch_state_name(model, *state));
    lurch_json_close(json, ']');
}

/* Opens an object, and leaves it open. */
static void begin_transition(Json *json, const LurchModel *model, int number) {
    const LurchTransition *transition = &model->transitions.items[number];
    const LurchChartState *source = &model->states.items[transition->source];
    lurch_json_open(json, NULL, '{');
    lurch_json_string(json, "source", source->id);
    if (source->chart)
        lurch_json_string(json, "chart", source->chart);
    lurch_json_place(json, transition->at);
}

static void write_step(Json *json, const LurchModel *model, const Step *step) {
    lurch_json_string(json, "label", step->label);
    lurch_json_number(json, "time", step->milliseconds);
    if (step->starts_lap)
        lurch_json_bool(json, "lap", true);
    lurch_json_open(json, "fired", '[');
    EACH (number, step->fired) {
        begin_transition(json, model, *number);
        lurch_json_count(json, "index", *number);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
    write_states(json, "active", model, step->active);
    lurch_json_open(json, "changed", '{');
    EACH (change, step->changes)
        lurch_json_string(json, change->name, change->value);
    lurch_json_close(json, '}');
    lurch_json_strings(json, "effects", step->effects.items, step->effects.count);
    lurch_json_strings(json, "choices", step->choices.items, step->choices.count);
    lurch_json_strings(json, "notes", step->notes.items, step->notes.count);
    lurch_json_close(json, '}');
}

static void write_trace(Json *json, const LurchModel *model, const Trace *trace) {
    lurch_json_count(json, "length", MAX(trace->steps.count - 1, 0));
    lurch_json_strings(json, "trace", trace->lines.items, trace->lines.count);
    lurch_json_strings(json, "assumed", trace->assumed.items, trace->assumed.count);
    if (trace->steps.count > 0) {
        lurch_json_open(json, "start", '{');
        write_step(json, model, trace->steps.items);
    }
    lurch_json_open(json, "steps", '[');
    for (int i = 1; i < trace->steps.count; i++) {
        lurch_json_open(json, NULL, '{');
        write_step(json, model, &trace->steps.items[i]);
    }
    lurch_json_close(json, ']');
}

/* Opens an object, and leaves it open. */
static void begin_entry(Json *json, const Report *report, const Entry *entry) {
    const LurchModel *model = report->model;
    int requirement = report->requirements.count - 1;
    while (requirement >= 0 && report->requirements.items[requirement].claim != entry->breaks - 1)
        requirement--;
    lurch_json_open(json, NULL, '{');
    lurch_json_string(json, "rule", lurch_rule_name(entry->rule));
    lurch_json_string(json, "level", entry->error ? "error" : "warning");
    lurch_json_string(json, "message", entry->message);
    lurch_json_place(json, entry->at);
    write_states(json, "states", model, entry->states);
    write_states(json, "follows", model, entry->follows);
    lurch_json_string(json, "hint", entry->hint);
    lurch_json_string(json, "downgraded", entry->excuse);
    if (requirement >= 0)
        lurch_json_count(json, "requirement", requirement);
    else
        lurch_json_string(json, "requirement", NULL);
    write_trace(json, model, &entry->trace);
}

static void write_acceptor(Json *json, const char *text, LurchPlace at) {
    lurch_json_open(json, "by", '{');
    lurch_json_string(json, "text", text);
    lurch_json_place(json, at);
    lurch_json_close(json, '}');
}

static void write_accepted(Json *json, const Report *report) {
    lurch_json_open(json, "accepted", '[');
    EACH (accepted, report->accepted) {
        const Entry *entry = &accepted->entry;
        lurch_json_open(json, NULL, '{');
        lurch_json_string(json, "rule", lurch_rule_name(entry->rule));
        lurch_json_string(json, "message", entry->message);
        lurch_json_place(json, entry->at);
        write_states(json, "states", report->model, entry->states);
        write_states(json, "follows", report->model, entry->follows);
        lurch_json_bool(json, "elsewhere", accepted->elsewhere);
        write_acceptor(json, lurch_ignore_text(accepted->by), accepted->by->at);
        lurch_json_close(json, '}');
    }
    EACH (entry, report->known) {
        begin_entry(json, report, entry);
        lurch_json_bool(json, "elsewhere", false);
        write_acceptor(json, "baseline", (LurchPlace){report->baseline, 0});
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
}

static void write_slice(Json *json, const SliceSummary *slice) {
    if (!slice) {
        lurch_json_string(json, "slice", NULL);
        return;
    }
    lurch_json_open(json, "slice", '{');
    lurch_json_strings(json, "regions", slice->regions.items, slice->regions.count);
    lurch_json_strings(json, "data", slice->data.items, slice->data.count);
    lurch_json_strings(json, "timers", slice->timers.items, slice->timers.count);
    lurch_json_number(json, "tick", slice->tick);
    lurch_json_count(json, "states", slice->states);
    lurch_json_bool(json, "complete", slice->complete);
    lurch_json_close(json, '}');
}

static void write_requirements(Json *json, const Report *report) {
    lurch_json_open(json, "requirements", '[');
    EACH (requirement, report->requirements) {
        lurch_json_open(json, NULL, '{');
        lurch_json_string(json, "label", requirement->label);
        lurch_json_string(json, "text", requirement->text);
        lurch_json_place(json, requirement->at);
        lurch_json_string(json, "status", lurch_status_name(requirement->status));
        lurch_json_string(json, "reason", requirement->reason);
        write_slice(json, requirement->slice);
        if (requirement->witness.steps.count > 0)
            write_trace(json, report->model, &requirement->witness);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
}

static void write_curve(Json *json, const Report *report) {
    lurch_json_open(json, "curve", '[');
    EACH (point, report->curve) {
        lurch_json_open(json, NULL, '{');
        lurch_json_count(json, "paths", point->paths);
        lurch_json_count(json, "steps", point->steps);
        lurch_json_number(json, "states", point->states);
        lurch_json_number(json, "new_state_chance", point->chance);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
}

static void write_search(Json *json, const Report *report) {
    lurch_json_open(json, "search", '{');
    lurch_json_string(json, "verdict", lurch_verdict_name(report->verdict));
    lurch_json_bool(json, "exact", report->exact);
    lurch_json_number(json, "states", report->states);
    lurch_json_number(json, "new_state_chance", report->chance);
    lurch_json_count(json, "paths", report->paths);
    lurch_json_count(json, "unguided_paths", report->plain_paths);
    lurch_json_count(json, "depth", report->depth);
    lurch_json_count(json, "steps", report->steps);
    lurch_json_count(json, "transitions", report->transitions);
    lurch_json_number(json, "seconds", (double)(int64_t)(report->seconds * 1e6) / 1e6);
    lurch_json_string(json, "engine", report->why_not_lanes ? "scalar" : "lanes");
    if (report->why_not_lanes)
        lurch_json_string(json, "why_not_lanes", report->why_not_lanes);
    lurch_json_count(json, "lane_paths", report->lane_paths);
    lurch_json_count(json, "seed", report->seed);
    lurch_json_count(json, "jobs", report->jobs);
    lurch_json_count(json, "ranks", report->ranks);
    lurch_json_bool(json, "strict", report->strict);
    lurch_json_string(json, "require", report->require);
    lurch_json_string(json, "baseline", report->baseline);
    lurch_json_bool(json, "interrupted", report->interrupted);
    lurch_json_strings(json, "summary", report->summary.items, report->summary.count);
    lurch_json_strings(json, "growing", report->growing.items, report->growing.count);
    lurch_json_remarks(json, "cut", report->cuts.items, report->cuts.count);
    write_curve(json, report);
    lurch_json_close(json, '}');
}

static void write_state(Json *json, const LurchModel *model, const LurchChartState *state) {
    lurch_json_string(json, "id", state->id);
    if (state->chart)
        lurch_json_string(json, "chart", state->chart);
    lurch_json_place(json, state->at);
    lurch_json_string(json, "parent",
                      state->parent < 0 ? NULL : model->states.items[state->parent].id);
    lurch_json_string(json, "kind",
                      state->final      ? "final"
                      : state->parallel ? "parallel"
                      : state->atomic   ? "atomic"
                                        : "compound");
    lurch_json_bool(json, "initial", state->initial);
}

static void write_coverage(Json *json, const Report *report) {
    const LurchModel *model = report->model;
    lurch_json_open(json, "coverage", '{');
    lurch_json_open(json, "states", '[');
    for (int i = 0; i < model->states.count; i++) {
        lurch_json_open(json, NULL, '{');
        write_state(json, model, &model->states.items[i]);
        lurch_json_bool(json, "entered", report->entered[i]);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
    lurch_json_open(json, "transitions", '[');
    for (int i = 0; i < model->transitions.count; i++) {
        const LurchTransition *transition = &model->transitions.items[i];
        begin_transition(json, model, i);
        lurch_json_string(json, "event", transition->event);
        lurch_json_string(json, "condition", transition->condition);
        lurch_json_open(json, "targets", '[');
        for (const int *target = transition->targets; target && *target >= 0; target++)
            lurch_json_string(json, NULL, model->states.items[*target].id);
        lurch_json_close(json, ']');
        lurch_json_bool(json, "fired", report->fired[i]);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
    lurch_json_close(json, '}');
}

static void write_model(Json *json, const LurchModel *model) {
    lurch_json_open(json, "model", '{');
    lurch_json_string(json, "name", model->name);
    lurch_json_string(json, "file", model->at.file);
    lurch_json_string(json, "semantics", model->semantics);
    lurch_json_strings(json, "inputs", model->inputs.items, model->inputs.count);
    lurch_json_strings(json, "internal", model->internal.items, model->internal.count);
    lurch_json_remarks(json, "guessed", model->guessed.items, model->guessed.count);
    lurch_json_remarks(json, "skipped", model->skipped.items, model->skipped.count);
    lurch_json_strings(json, "assumptions", model->assumptions.items, model->assumptions.count);
    lurch_json_strings(json, "arguments", model->arguments.items, model->arguments.count);
    lurch_json_close(json, '}');
}

static bool write_report(const Report *report, FILE *out) {
    Json json = {.out = out};
    lurch_json_open(&json, NULL, '{');
    lurch_json_count(&json, "format", 1);
    lurch_json_string(&json, "version", report->model->version);
    lurch_json_open(&json, "findings", '[');
    EACH (entry, report->entries) {
        begin_entry(&json, report, entry);
        lurch_json_close(&json, '}');
    }
    lurch_json_close(&json, ']');
    write_accepted(&json, report);
    write_requirements(&json, report);
    if (report->is_replay) {
        lurch_json_open(&json, "replay", '{');
        write_trace(&json, report->model, &report->replayed);
        lurch_json_close(&json, '}');
    }
    write_search(&json, report);
    write_coverage(&json, report);
    write_model(&json, report->model);
    lurch_json_close(&json, '}');
    return fflush(out) == 0 && !ferror(out);
}

/* A device or a pipe is written in place. Anything else is replaced, behind any link to it. */
int lurch_report_json(const Report *report, const char *name) {
    if (strcmp(name, "-") == 0)
        return write_report(report, stdout) ? 0 : errno;
    struct stat status;
    bool in_place = stat(name, &status) == 0 && !S_ISREG(status.st_mode);
    char *real = realpath(name, NULL);
    const char *target = real ? real : name;
    const char *draft = in_place ? name : lurch_format("%s.%ld.tmp", target, (long)getpid());
    FILE *out = fopen(draft, in_place ? "w" : "wx");
    bool ok = out && write_report(report, out);
    ok = out && fclose(out) == 0 && ok && (in_place || rename(draft, target) == 0);
    int error = ok ? 0 : errno;
    if (!ok && out && !in_place)
        remove(draft);
    free(real);
    return error;
}
