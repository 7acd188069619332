A reconstruction of Dijkstra's dining philosophers, with N diners.

  philosophers       all start with the left fork, and can deadlock
  philosophers-safe  the last starts with the right one

_family(2, safe)
m4_define(«_LEFT_HANDED», _variant(safe, 1, 0))
m4_include(«parts/table.m4»)

_form(chart, «
_scxml
  <datamodel>_table_data
  </datamodel>
  <parallel id="table">_table_regions
  </parallel>
</scxml>
»)

_form(settings, «_interleave»)

_form(promela, «_table_promela»)

_form(smv, «_table_smv
INVARSPEC !(_for(«_i», 0, _N, «diner«»_i.blocked», « & »))
»)
