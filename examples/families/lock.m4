A fault that uniform walks miss: a combination lock of 30 steps, in which three of the four keys
reset it, beside N safe philosophers who take most of the turns.

  lock       can be opened, which breaks the invariant
  lock-safe  the last step is jammed

_family(2, safe)
m4_define(«_LEFT_HANDED», 1)
m4_include(«parts/table.m4»)

m4_define(«_STEPS», 30)
m4_define(«_right_key», «m4_eval(($1 * $1 + $1 / 3) % 4)»)
m4_define(«_after», «_if($2 == _right_key($1) && _variant(safe, «$1 < _STEPS - 1», 1), m4_incr($1), 0)»)

_form(chart, «
_scxml
  <datamodel>_table_data
  </datamodel>
  <parallel id="room">_table_regions
    <state id="lock">_for(«_i», 0, _STEPS, «
      <state id="dialled«»_i">_for(«_key», 0, 4, «
        _move(, dialled«»_after(_i, _key))»)
      </state>»)
      <state id="dialled«»_STEPS"/>
    </state>
  </parallel>
</scxml>
»)

_form(settings, «
_interleave
invariant !In('dialled«»_STEPS')
»)

_form(promela, «_table_promela
hidden byte code[_STEPS] = { _for(«_i», 0, _STEPS, «_if(_after(_i, _right_key(_i)), _right_key(_i), 4)», «, ») };
active proctype lock() {
  byte dialled;
  do«»_for(«_key», 0, 4, «
  :: d_step { dialled = (code[dialled] == _key -> dialled + 1 : 0); assert(dialled < _STEPS) }»)
  od
}
»)

_form(smv, «_table_smv
IVAR key : 0..3;
VAR dialled : 0.._STEPS;
ASSIGN
  init(dialled) := 0;
  next(dialled) := case
    turn != _N | dialled = _STEPS : dialled;_for(«_i», 0, _STEPS, «
    dialled = _i & key = _right_key(_i) : _after(_i, _right_key(_i));»)
    TRUE : 0;
  esac;
INVARSPEC dialled != _STEPS
»)
