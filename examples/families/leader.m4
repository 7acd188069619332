A reconstruction of Chang and Roberts's election on a ring of N nodes, with a mailbox of one
message before each. Numbers fall along the ring, which makes the most traffic. A node stands by
sending its number, passes on higher ones, drops lower ones, and wins when its own comes back.

  leader         two nodes share the highest number, so both can win
  leader-sleepy  the last node drops the highest number if that is what wakes it: a rare deadlock
  leader-safe    exactly one wins

_family(3, sleepy safe)
m4_define(«_number», «_if(_variant(, «$1 == _N / 2», 0), _N, «m4_eval(_N - $1)»)»)
m4_define(«_sleepy», «_variant(sleepy, «m4_eval($1 == _last)», 0)»)
m4_define(«_next», «m4_eval(($1 + 1) % _N)»)

m4_define(«_inbox», «mail«»_i»)
m4_define(«_outbox», «mail«»_next(_i)»)
m4_define(«_pass», «_move(«_inbox > _number(_i)$1 && _outbox == 0», beaten«»_i, «_set(_outbox, _inbox)_set(_inbox, 0)»)»)
m4_define(«_drop», «_move(«_inbox != 0 && _inbox $1 _number(_i)», $2«»_i, «_set(_inbox, 0)»)»)

_form(chart, «
_scxml
  <datamodel>
    <data id="leaders" expr="0"/>_for(«_i», 0, _N, «
    <data id="_inbox" expr="0"/>»)
  </datamodel>
  <parallel id="ring">_for(«_i», 0, _N, «
    <state id="node«»_i">
      <state id="asleep«»_i">
        _move(«_outbox == 0», standing«»_i, «_set(_outbox, _number(_i))»)
        _if(_sleepy(_i), «_pass(« && _inbox < _N»)
        _move(«_inbox == _N», beaten«»_i, «_set(_inbox, 0)»)», «_pass»)
      </state>
      <state id="standing«»_i">
        _pass
        _drop(<, standing)
        _move(«_inbox == _number(_i)», elected«»_i, «_set(_inbox, 0)_set(leaders, leaders + 1)»)
      </state>
      <state id="beaten«»_i">
        _pass
        _drop(<=, beaten)
      </state>
      <state id="elected«»_i"/>
    </state>»)
  </parallel>
</scxml>
»)

_form(settings, «
_interleave
invariant leaders < 2
end leaders == 1
range leaders 0.._N«»_for(«_i», 0, _N, «
range _inbox 0.._N»)
»)

_form(promela, «
#define N _N
byte mail[N], leaders;
#define inbox mail[_pid]
#define outbox mail[(_pid + 1) % N]
#define number _variant(, «(_pid == N / 2 -> N : N - _pid)», «(N - _pid)»)
#define loses _variant(sleepy, «(_pid == N - 1 && inbox == N)», false)
#define pass(allowed) d_step { inbox > number && outbox == 0 && allowed -> outbox = inbox; inbox = 0 }
active [N] proctype node() {
end_asleep:
  if
  :: d_step { outbox == 0 -> outbox = number }; goto end_standing
  :: pass(!loses); goto end_beaten
  :: d_step { loses -> inbox = 0 }; goto end_beaten
  fi;
end_standing:
  do
  :: pass(true); goto end_beaten
  :: d_step { inbox != 0 && inbox < number -> inbox = 0 }
  :: d_step { inbox == number -> inbox = 0; leaders++; assert(leaders < 2) }; goto end_elected
  od;
end_beaten:
  do
  :: pass(true)
  :: d_step { inbox != 0 && inbox <= number -> inbox = 0 }
  od;
end_elected:
  false
}
active proctype watchdog() {
end:
  timeout && leaders != 1 -> assert(false)
}
»)

_form(smv, «
MODULE node(number, sleepy, runs, eager, before, after)
VAR
  is : {asleep, standing, beaten, elected};
  inbox : 0.._N;
DEFINE
  can_stand := is = asleep & after.inbox = 0;
  can_lose := sleepy & is = asleep & inbox = _N;
  can_pass := is != elected & inbox > number & after.inbox = 0 & !can_lose;
  can_drop := inbox != 0 & (is = standing & inbox < number | is = beaten & inbox <= number);
  can_win := is = standing & inbox = number;
  can_read := can_lose | can_pass | can_drop | can_win;
  stands := runs & eager & can_stand;
  reads := runs & !eager & can_read;
ASSIGN
  init(is) := asleep;
  next(is) := case
    stands : standing;
    !reads | can_drop : is;
    can_win : elected;
    TRUE : beaten;
  esac;
  init(inbox) := 0;
  next(inbox) := case
    reads : 0;
    before.stands : before.own;
    before.reads & before.can_pass : before.inbox;
    TRUE : inbox;
  esac;
DEFINE own := number;
MODULE main
IVAR turn : 0.._last; eager : boolean;
VAR«»_for(«_i», 0, _N, «
  n«»_i : node(_number(_i), _if(_sleepy(_i), TRUE, FALSE), turn = _i, eager, n«»m4_eval((_i + _last) % _N), n«»_next(_i));»)
DEFINE
  leaders := count(_for(«_i», 0, _N, «n«»_i.is = elected», «, »));
  busy := _for(«_i», 0, _N, «n«»_i.can_stand | n«»_i.can_read», « | »);
INVARSPEC leaders < 2 & (busy | leaders = 1)
»)
