A reconstruction of the tic-tac-toe question "can anyone still win?", on a board of N by N. The
opening has spoilt every row and column. The invariants claim that no line is ever completed, so a
counterexample is a game that someone wins. A cell is 0 when free, 1 for X and 2 for O.

  tictactoe       the main diagonal is still open
  tictactoe-safe  that is spoilt too

_family(4, safe)
m4_define(«_cells», m4_eval(_N * _N))
m4_define(«_opening», «_mark(m4_eval($1 / _N), m4_eval($1 % _N))»)
m4_define(«_mark», «_if($2 == ($1 + 1) % _N, 1, «_if($2 == ($1 + 2) % _N || $1 == 0 && $2 == _last, 2,
  «_variant(safe, «_if($1 == $2 && $1 < 2, m4_incr($1), 0)», 0)»)»)»)
m4_define(«_each_free», «_for(«_i», 0, _cells, «_if(_opening(_i), , «$1»)»)»)

«_each_line(MACRO)» passes each line's first cell and stride. «_full(FIRST, STRIDE, IS, AND)»
m4_define(«_each_line», «_for(«_i», 0, _N, «$1(m4_eval(_i * _N), 1)$1(_i, _N)»)$1(0, m4_incr(_N))$1(_last, _last)»)
m4_define(«_full», «cell[$1] != 0«»_for(«_j», 1, _N, « $4 cell[m4_eval($1 + _j * $2)] $3 cell[$1]»)»)

m4_define(«_player», «
      <state id="$1_to_move">_each_free(«
        _move(«cell[_i] == 0», $3_to_move, «_set(cell[_i], $2)»)»)
      </state>»)

_form(chart, «
_scxml
  <datamodel>
    <data id="cell" expr="_array(_cells, «_opening(_element)»)"/>
  </datamodel>
  <parallel id="game">
    <state id="players">_player(x, 1, o)_player(o, 2, x)
    </state>
  </parallel>
</scxml>
»)

m4_define(«_invariant», «
invariant !(_full($1, $2, ==, &&))»)
_form(settings, «
_interleave
range cell 0..2
# A full board is no fault.
end true«»_each_line(«_invariant»)
»)

m4_define(«_promela_line», « \
  || _full($1, $2, ==, &&)»)
_form(promela, «
byte cell[_cells] = { _for(«_i», 0, _cells, «_opening(_i)», «, ») };
byte player = 1;
#define won (false«»_each_line(«_promela_line»))
active proctype game() {
end:
  do«»_each_free(«
  :: d_step { cell[_i] == 0 -> cell[_i] = player; player = 3 - player; assert(!won) }»)
  od
}
»)

m4_define(«_smv_line», «
  | _full($1, $2, =, &)»)
_form(smv, «
MODULE main
IVAR pick : 0..m4_decr(_cells);
VAR
  player : 1..2;
  cell : array 0..m4_decr(_cells) of 0..2;
ASSIGN
  init(player) := 1;
  next(player) := 3 - player;_for(«_i», 0, _cells, «
  _if(_opening(_i), «cell[_i] := _opening(_i);»,
    «init(cell[_i]) := 0; next(cell[_i]) := pick = _i ? player : cell[_i];»)»)
TRANS FALSE«»_each_free(« | pick = _i & cell[_i] = 0»)
INVARSPEC !(FALSE«»_each_line(«_smv_line»))
»)
