The dining table, which the philosophers and the lock share. Each diner takes one fork, then the
other, eats, and puts both down. _LEFT_HANDED says whether the last one starts with the other fork.

m4_define(«_flipped», «(_LEFT_HANDED && $1 == _last)»)
m4_define(«_first», «_if(_flipped($1), 0, $1)»)
m4_define(«_second», «_if(_flipped($1), $1, «m4_eval(($1 + 1) % _N)»)»)

m4_define(«_table_data», «_for(«_i», 0, _N, «
    <data id="fork«»_i" expr="false"/>»)»)

m4_define(«_table_regions», «_for(«_i», 0, _N, «
    <state id="diner«»_i">
      <state id="thinking«»_i">
        _move(«!fork«»_first(_i)», hungry«»_i, «_set(fork«»_first(_i), true)»)
      </state>
      <state id="hungry«»_i">
        _move(«!fork«»_second(_i)», eating«»_i, «_set(fork«»_second(_i), true)»)
      </state>
      <state id="eating«»_i">
        _move(, thinking«»_i, «_set(fork«»_first(_i), false)_set(fork«»_second(_i), false)»)
      </state>
    </state>»)»)

m4_define(«_table_promela», «
bool fork[_N];
#define dine(first, second) do \
  :: d_step { !fork[first] -> fork[first] = true }; \
     d_step { !fork[second] -> fork[second] = true }; \
     d_step { fork[first] = false; fork[second] = false } \
  od«»_for(«_i», 0, _N, «
active proctype diner«»_i«»() { dine(_first(_i), _second(_i)) }»)»)

In SMV a fork is taken when one of its two users holds it, and the turn _N belongs to no diner.
m4_define(«_holds», «_if(_first($1) == $2, «diner$1.is != thinking», «diner$1.is = eating»)»)
m4_define(«_table_smv», «
MODULE diner(runs, first_taken, second_taken)
VAR is : {thinking, hungry, eating};
DEFINE blocked := is = thinking & first_taken | is = hungry & second_taken;
ASSIGN
  init(is) := thinking;
  next(is) := case
    !runs | blocked : is;
    is = thinking : hungry;
    is = hungry : eating;
    TRUE : thinking;
  esac;
MODULE main
IVAR turn : 0.._N;
VAR«»_for(«_i», 0, _N, «
  diner«»_i : diner(turn = _i, fork«»_first(_i), fork«»_second(_i));»)
DEFINE«»_for(«_i», 0, _N, «
  fork«»_i := _holds(_i, _i) | _holds(m4_eval((_i + _last) % _N), _i);»)»)
