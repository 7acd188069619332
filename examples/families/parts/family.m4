m4_divert(-1)
What all families share. The script "generate" defines _N (the size), _VARIANT, _FORM and perhaps _EVENTS.
The quotes are guillemets, since each ASCII pair means something in SCXML, Promela or SMV.

m4_changequote(«, »)
m4_changecom()

«_family(SMALLEST, VARIANTS)» refuses a size or a variant that the family does not have.
m4_define(«_refuse», «m4_errprint(«$1
»)m4_m4exit(2)»)
m4_define(«_family», «
  m4_ifelse(m4_eval(_N < $1), 1, «_refuse(«the smallest size is $1»)»)
  m4_ifelse(_VARIANT, , , m4_index(« $2 », « »_VARIANT« »), -1, «_refuse(«the variants are: $2»)»)»)

«_form(NAME, TEXT)» writes the text if it is the form that was asked for.
m4_define(«_form», «m4_ifelse(_FORM, «$1», «m4_divert(0)$2«»m4_divert(-1)»)»)

«_if(CONDITION, THEN, ELSE)» takes integer arithmetic; «_variant(NAME, THEN, ELSE)» takes a name.
m4_define(«_if», «m4_ifelse(m4_eval(«$1»), 0, «$3», «$2»)»)
m4_define(«_variant», «m4_ifelse(_VARIANT, «$1», «$2», «$3»)»)

«_for(NAME, FROM, BELOW, TEXT, SEPARATOR)» repeats the text. An empty quote joins a macro to a word.
m4_define(«_for», «m4_pushdef(«$1»)_repeat(«$1», m4_eval($2), m4_eval($3), «$4», «$5»)m4_popdef(«$1»)»)
m4_define(«_repeat», «_if($2 < $3,
  «m4_define(«$1», $2)$4«»_if($2 + 1 < $3, «$5»)_repeat(«$1», m4_incr($2), $3, «$4», «$5»)»)»)
m4_define(«_last», m4_decr(_N))

Pieces of a chart. «_move(GUARD, TARGET, ACTIONS)» is one transition of an interleaved model.
m4_define(«_scxml», «<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">»)
m4_define(«_array», «[_for(«_element», 0, $1, «$2», «, »)]»)
m4_define(«_cond», «m4_ifelse(«$1», , , « cond="m4_patsubst(m4_patsubst(«««$1»»», «&», «&amp;»), «<», «&lt;»)"»)»)
m4_define(«_moves», 0)
m4_define(«_event», «m4_ifdef(«_EVENTS», «m4_define(«_moves», m4_incr(_moves)) event="move«»_moves"»)»)
m4_define(«_move», «<transition«»_event«»_cond($1) target="$2"m4_ifelse(«$3», , «/>», «>$3
        </transition>»)»)
m4_define(«_set», «
          <assign location="$1" expr="$2"/>»)
m4_define(«_interleave», «m4_ifdef(«_EVENTS», , «semantics interleave»)»)
