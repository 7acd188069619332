#include "lower/track.h"

#include "data/pass.h"

enum { MOST_UNSHARED = 64 };

typedef struct {
    bool sharing;
    LIST(Track *) tracks;
    Stretch *stretches; /* by State.number */
} Layout;

static void stretch_add(Layout *layout, const State *compound, int number) {
    if (number == layout->tracks.count) {
        Track *added = NEW(Track);
        added->first = compound;
        PUSH(layout->tracks, added);
    }
    REQUIRE(layout->tracks.items);
    Track *track = layout->tracks.items[number];
    layout->stretches[compound->number] = (Stretch){track, track->children};
    track->children += compound->children.count;
}

/* Lays the state out on the tracks from `first`, and returns the number after its last. */
static int state_lay(Layout *layout, const State *state, int first) {
    bool compound = state->kind == STATE_COMPOUND;
    if (compound)
        stretch_add(layout, state, first++);
    int end = first;
    EACH (child, state->children) {
        int child_end = state_lay(layout, child, compound && layout->sharing ? first : end);
        end = child_end > end ? child_end : end;
    }
    return end;
}

Stretch track_stretch(const Chart *chart, const State *compound) {
    TABLE(Layout, layouts, UNTIL_RESTART);
    Layout *layout = RECORD(layouts, KEY(chart));
    if (!layout->stretches) {
        int compounds = 0;
        EACH (state, chart->states)
            compounds += state->kind == STATE_COMPOUND;
        layout->sharing = compounds > MOST_UNSHARED;
        layout->stretches = NEW_ARRAY(Stretch, chart->states.count);
        state_lay(layout, chart->root, 0);
    }
    return layout->stretches[compound->number];
}
