A reconstruction of the n-queens puzzle. Queens go down a row at a time, never under attack, and
the invariant claims that the board is never full: so a counterexample is a solution.

  queens       has one from size 4
  queens-safe  the last column is closed, so it has none

_family(3, safe)
m4_define(«_columns», _variant(safe, _last, _N))
m4_define(«_diagonals», m4_eval(2 * _N - 1))
m4_define(«_rising», «rising[row + $1]»)
m4_define(«_falling», «falling[row + m4_eval(_last - $1)]»)
m4_define(«_free», «row < _N && !column[$1] && !_rising($1) && !_falling($1)»)

_form(chart, «
_scxml
  <datamodel>
    <data id="row" expr="0"/>
    <data id="column" expr="_array(_N, false)"/>
    <data id="rising" expr="_array(_diagonals, false)"/>
    <data id="falling" expr="_array(_diagonals, false)"/>
  </datamodel>
  <parallel id="puzzle">
    <state id="board">
      <state id="placing">_for(«_i», 0, _columns, «
        _move(«_free(_i)», placing,
          «_set(column[_i], true)_set(_rising(_i), true)_set(_falling(_i), true)_set(row, row + 1)»)»)
      </state>
    </state>
  </parallel>
</scxml>
»)

_form(settings, «
_interleave
invariant row < _N
range row 0.._N
# A dead end is no fault.
end true
»)

_form(promela, «
_if(_N < 256, byte, short) row;
bool column[_N], rising[_diagonals], falling[_diagonals];
active proctype board() {
end:
  do«»_for(«_i», 0, _columns, «
  :: d_step { _free(_i) ->
       column[_i] = true; _rising(_i) = true; _falling(_i) = true; row++; assert(row < _N) }»)
  od
}
»)

_form(smv, «
MODULE line(hit)
VAR taken : boolean;
ASSIGN init(taken) := FALSE; next(taken) := taken | hit;
TRANS !(taken & hit)
MODULE main
IVAR file : 0..m4_decr(_columns);
VAR
  row : 0.._N;_for(«_i», 0, _N, «
  column«»_i : line(file = _i);»)_for(«_i», 0, _diagonals, «
  rising«»_i : line(row + file = _i);
  falling«»_i : line(row + _last - file = _i);»)
ASSIGN init(row) := 0; next(row) := row < _N ? row + 1 : row;
INVARSPEC row < _N
»)
