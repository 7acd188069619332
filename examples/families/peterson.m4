A reconstruction of Peterson's lock for N processes (the filter lock), with one access to shared
data in each move. At each level a process announces itself, volunteers to wait, and then looks at
the others one at a time.

  peterson       volunteers before it announces, so two can get in
  peterson-safe  has the two writes in the right order

_family(2, safe)
m4_define(«_writes», «_variant(safe, «$1$3$2», «$2$3$1»)»)
m4_define(«_announce», «_set(level[_i], stage«»_i)»)
m4_define(«_volunteer», «_set(waiter[stage«»_i], _i)»)

_form(chart, «
_scxml
  <datamodel>
    <data id="level" expr="_array(_N, 0)"/>
    <data id="waiter" expr="_array(_N, 0)"/>
    <data id="holders" expr="0"/>_for(«_i», 0, _N, «
    <data id="stage«»_i" expr="1"/>
    <data id="other«»_i" expr="0"/>»)
  </datamodel>
  <parallel id="processes">_for(«_i», 0, _N, «
    <state id="process«»_i">
      <state id="arriving«»_i">
        _move(, halfway«»_i, «_variant(safe, «_announce», «_volunteer»)»)
      </state>
      <state id="halfway«»_i">
        _move(, looking«»_i, «_variant(safe, «_volunteer», «_announce»)»)
      </state>
      <state id="looking«»_i">
        _move(«other«»_i < _N && (other«»_i == _i || level[other«»_i] < stage«»_i || waiter[stage«»_i] != _i)»,
          looking«»_i, «_set(other«»_i, other«»_i + 1)»)
        _move(«other«»_i == _N && stage«»_i < _last», arriving«»_i,
          «_set(other«»_i, 0)_set(stage«»_i, stage«»_i + 1)»)
        _move(«other«»_i == _N && stage«»_i == _last», holding«»_i,
          «_set(other«»_i, 0)_set(holders, holders + 1)»)
      </state>
      <state id="holding«»_i">
        _move(, arriving«»_i, «_set(holders, holders - 1)_set(level[_i], 0)_set(stage«»_i, 1)»)
      </state>
    </state>»)
  </parallel>
</scxml>
»)

_form(settings, «
_interleave
invariant holders < 2
range holders 0.._N
range level 0.._last
range waiter 0.._last«»_for(«_i», 0, _N, «
range stage«»_i 1.._last
range other«»_i 0.._N»)
»)

_form(promela, «
#define N _N
byte level[N], waiter[N], holders;
active [N] proctype process() {
  byte stage = 1, other;
arriving:
  _writes(«level[_pid] = stage», «waiter[stage] = _pid», «; »);
  do
  :: d_step { other < N && (other == _pid || level[other] < stage || waiter[stage] != _pid) -> other++ }
  :: d_step { other == N && stage < N - 1 -> other = 0; stage++ }; goto arriving
  :: d_step { other == N && stage == N - 1 -> other = 0; holders++; assert(holders < 2) };
     d_step { holders--; level[_pid] = 0; stage = 1 }; goto arriving
  od
}
»)

_form(smv, «
MODULE contender(self_id, runs, shared)
VAR
  is : {arriving, halfway, looking, holding};
  level : 0.._last;
  stage : 1.._last;
  other : 0.._N;
DEFINE
  announces := runs & is = _variant(safe, arriving, halfway);
  volunteers := runs & is = _variant(safe, halfway, arriving);
  looked := is = looking & other = _N;
  passes := other = self_id«»_for(«_i», 0, _N, «
    | other = _i & shared.p«»_i.level < stage»)_for(«_i», 1, _N, «
    | stage = _i & shared.waiter«»_i != self_id»);
ASSIGN
  init(is) := arriving; init(level) := 0; init(stage) := 1; init(other) := 0;
  next(is) := case
    !runs : is;
    is = arriving : halfway;
    is = holding | looked & stage < _last : arriving;
    looked : holding;
    TRUE : looking;
  esac;
  next(level) := case announces : stage; runs & is = holding : 0; TRUE : level; esac;
  next(stage) := case
    runs & is = holding : 1;
    runs & looked & stage < _last : stage + 1;
    TRUE : stage;
  esac;
  next(other) := case !runs | is != looking : other; other = _N : 0; passes : other + 1; TRUE : other; esac;
MODULE main
IVAR turn : 0.._last;
VAR«»_for(«_i», 1, _N, «
  waiter«»_i : 0.._last;»)_for(«_i», 0, _N, «
  p«»_i : contender(_i, turn = _i, self);»)
ASSIGN«»_for(«_i», 1, _N, «
  init(waiter«»_i) := 0;
  next(waiter«»_i) := case«»_for(«_j», 0, _N, «
    p«»_j.volunteers & p«»_j.stage = _i : _j;»)
    TRUE : waiter«»_i;
  esac;»)
INVARSPEC count(_for(«_i», 0, _N, «p«»_i.is = holding», «, »)) < 2
»)
