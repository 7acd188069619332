A reconstruction of the mode logic of a flight guidance system, as synchronous machines of three
states. Each of N axes has five: a panel, a sensor, and the modes hold, track and land, which are
cleared, armed or active. So 40 axes make 200 machines. An axis has at most one active mode, and
an odd (vertical) axis lands only while the even (lateral) one before it does.

  controller       the last vertical axis notices one step late that its lateral axis has let go
  controller-safe  it lets go in the same step

_family(2, safe)

m4_define(«_late», «_variant(safe, 0, «($1 == _N - 1 - _N % 2)»)»)
m4_define(«_next», «m4_eval(($1 + 1) % _N)»)

m4_define(«_in», «In('$1«»m4_ifelse($3, , _i, $3)«»m4_ifelse($2, , , _$2)')»)
m4_define(«_when», «<transition«»_cond($1) target="$2«»_i«»_$3"/>»)
m4_define(«_on», «<transition event="$1"_cond($4) target="$2«»_i«»_$3"/>»)
m4_define(«_steady», «_in(land, active, $1) && _in(panel, land, $1) && !_in(sensor, lost, $1)»)

«_mode(NAME, INITIAL, MAY ENGAGE, IS RELIEVED, FALLS BACK)»
m4_define(«_mode», «
    <state id="$1«»_i" initial="$1«»_i«»_$2">
      <state id="$1«»_i«»_cleared">
        _when(«_in(panel, $1)», $1, armed)
      </state>
      <state id="$1«»_i«»_armed">
        _when(«!_in(panel, $1)», $1, cleared)
        _when(«_in(panel, $1) && $3», $1, active)
      </state>
      <state id="$1«»_i«»_active">
        _when(«!_in(panel, $1)$4», $1, cleared)
        m4_ifelse(«$5», , , «_when(«_in(panel, $1) && $5», $1, armed)»)
      </state>
    </state>»)

_form(chart, «
_scxml
  <parallel id="guidance">_for(«_i», 0, _N, «
    <state id="panel«»_i">
      <state id="panel«»_i«»_hold">
        _on(press_track«»_i, panel, track, «!_in(land, active, _next(_i))»)
        _on(press_land«»_i, panel, land)
      </state>
      <state id="panel«»_i«»_track">
        _on(press_track«»_i, panel, hold)
        _on(press_land«»_i, panel, land)
      </state>
      <state id="panel«»_i«»_land">
        _on(go_around, panel, hold)
      </state>
    </state>
    <state id="sensor«»_i">
      <state id="sensor«»_i«»_lost">
        _on(signal«»_i, sensor, weak)
      </state>
      <state id="sensor«»_i«»_weak">
        _on(signal«»_i, sensor, locked)
        _on(fade«»_i, sensor, lost)
      </state>
      <state id="sensor«»_i«»_locked">
        _on(fade«»_i, sensor, weak)
      </state>
    </state>
    _mode(hold, active, «!_in(track, active) && !_in(land, active)»,
      « && _in(sensor, locked) && (_in(track, armed) || _in(land, armed))»)
    _mode(track, cleared, «_in(sensor, locked) && !_in(hold, active) && !_in(land, active)», ,
      «_in(sensor, lost)»)
    _mode(land, cleared,
      «_in(sensor, locked) && !_in(hold, active) && !_in(track, active)_if(_i % 2, « && _steady(m4_decr(_i))»)», ,
      «_if(_i % 2,
        «(_in(sensor, lost) || !_if(_late(_i), «_in(land, active, m4_decr(_i))», «(_steady(m4_decr(_i)))»))»,
        «_in(sensor, lost)»)»)»)
  </parallel>
</scxml>
»)

_form(settings, «
semantics sync
_for(«_i», 0, _N, «
invariant !(_in(hold, active) && _in(track, active))
invariant !(_in(land, active) && (_in(hold, active) || _in(track, active)))
_if(_i % 2, «invariant !_in(land, active) || _in(land, active, m4_decr(_i))»)»)
»)

_form(promela, «
#define N _N
mtype = { Hold, Track, Land, Lost, Weak, Locked, Cleared, Armed, Active };
mtype panel[N] = Hold, sensor[N] = Lost, hold[N] = Active, track[N] = Cleared, land[N] = Cleared;
/* What the guards read: the state before the step. */
hidden byte was_panel[N], was_sensor[N], was_hold[N], was_track[N], was_land[N], j;
#define steady(i) (was_land[i] == Active && was_panel[i] == Land && was_sensor[i] != Lost)
#define step_mode(mode, chosen, engages, relieved, falls) \
  mode = (mode == Cleared -> (chosen -> Armed : Cleared) : \
         (mode == Armed -> (chosen -> (engages -> Active : Armed) : Cleared) : \
         (chosen -> (falls -> Armed : Active) : (relieved -> Cleared : Active))))
#define step_axis(i, led, dropped) \
  step_mode(hold[i], was_panel[i] == Hold, was_track[i] != Active && was_land[i] != Active, \
    was_sensor[i] == Locked && (was_track[i] == Armed || was_land[i] == Armed), false); \
  step_mode(track[i], was_panel[i] == Track, \
    was_sensor[i] == Locked && was_hold[i] != Active && was_land[i] != Active, true, was_sensor[i] == Lost); \
  step_mode(land[i], was_panel[i] == Land, \
    was_sensor[i] == Locked && was_hold[i] != Active && was_track[i] != Active && led, true, \
    was_sensor[i] == Lost || dropped); \
  assert((hold[i] == Active) + (track[i] == Active) + (land[i] == Active) < 2)
inline inputs(i, neighbour) {
  if
  :: panel[i] == Hold && !landing[neighbour] -> panel[i] = Track
  :: panel[i] == Track -> panel[i] = Hold
  :: panel[i] != Land -> panel[i] = Land
  :: panel[i] == Land && go_around -> panel[i] = Hold
  :: panel[i] != Land || !go_around
  fi;
  if
  :: sensor[i] != Locked -> sensor[i] = (sensor[i] == Lost -> Weak : Locked)
  :: sensor[i] != Lost -> sensor[i] = (sensor[i] == Locked -> Weak : Lost)
  :: skip
  fi
}
active proctype guidance() {
  bool go_around, landing[N];
  do
  :: atomic {
    d_step {
      for (j : 0 .. N - 1) {
        was_panel[j] = panel[j]; was_sensor[j] = sensor[j];
        was_hold[j] = hold[j]; was_track[j] = track[j]; was_land[j] = land[j];
        landing[j] = land[j] == Active
      };
      skip
    };_for(«_i», 0, _N, «
    d_step { _if(_i % 2, «step_axis(_i, steady(m4_decr(_i)), _if(_late(_i), «was_land[m4_decr(_i)] != Active», «!steady(m4_decr(_i))»));
      assert(land[_i] != Active || land[m4_decr(_i)] == Active)», «step_axis(_i, true, false)») };»)
    if :: go_around = true :: skip fi;_for(«_i», 0, _N, «
    inputs(_i, _next(_i));»)
    d_step { go_around = false; for (j : 0 .. N - 1) { landing[j] = false }; skip }
  }
  od
}
»)

_form(smv, «
MODULE mode(start, chosen, engages, relieved, falls)
VAR is : {cleared, armed, active};
DEFINE on := is = active;
ASSIGN
  init(is) := start;
  next(is) := case
    is = cleared & chosen : armed;
    is = armed & !chosen : cleared;
    is = armed & engages : active;
    on & !chosen & relieved : cleared;
    on & chosen & falls : armed;
    TRUE : is;
  esac;
MODULE axis(go_around, neighbour, led, dropped)
VAR
  panel : {Hold, Track, Land};
  sensor : {lost, weak, locked};
  hold : mode(active, panel = Hold, !track.on & !land.on,
    sensor = locked & (track.is = armed | land.is = armed), FALSE);
  track : mode(cleared, panel = Track, sensor = locked & !hold.on & !land.on, TRUE, sensor = lost);
  land : mode(cleared, panel = Land, sensor = locked & !hold.on & !track.on & led, TRUE,
    sensor = lost | dropped);
DEFINE
  steady := land.on & panel = Land & sensor != lost;
  sound := count(hold.on, track.on, land.on) < 2;
ASSIGN
  init(panel) := Hold;
  next(panel) := case
    panel = Land : go_around ? Hold : Land;
    panel = Hold & neighbour.land.on : {Hold, Land};
    TRUE : {Hold, Track, Land};
  esac;
  init(sensor) := lost;
  next(sensor) := case
    sensor = lost : {lost, weak};
    sensor = weak : {lost, weak, locked};
    TRUE : {weak, locked};
  esac;
MODULE main
IVAR go_around : boolean;
VAR«»_for(«_i», 0, _N, «
  a«»_i : axis(go_around, a«»_next(_i), _if(_i % 2,
    «a«»m4_decr(_i).steady, !a«»m4_decr(_i)._if(_late(_i), land.on, steady)», «TRUE, FALSE»));»)
INVARSPEC _for(«_i», 0, _N, «a«»_i.sound«»_if(_i % 2, « & (a«»_i.land.on -> a«»m4_decr(_i).land.on)»)», «
  & »)
»)
