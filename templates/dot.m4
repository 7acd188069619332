m4_divert(-1)
A chart for Graphviz. A state that has children is a cluster, with an unseen node for its edges.

m4_define(`put_node', `state_$1')
The ATTRIBUTE that clips an edge at the border of a cluster, if it is given that STATE.
m4_define(`put_border', `m4_ifelse(`$2', `', `', `, $1=cluster_$2')`'')

INDENT, STATE, and STATE again if it is a cluster.
m4_define(`put_initial', `$1initial_$2 [shape=point, width=0.1, fillcolor=black, id="initial-$2"]
$1initial_$2 -> state_$2 [id="entry-$2"put_border(`lhead', `$3')]
')

INDENT, STATE, NAME, CLASSES, whether it is final, whether it is a region.
m4_define(`put_state', `$1state_$2 [label="$3", id="state-$2", class="state$4"m4_dnl
put_when(`$5', `, peripheries=2')put_when(`$6', `, style="dashed,filled"')]
')

INDENT, STATE, NAME, CLASSES, whether it is parallel, whether it is a region.
m4_define(`put_cluster', `$1subgraph cluster_$2 {
$1    graph [label="$3`'put_when(`$5', ` (parallel)')", id="state-$2", class="state$4", m4_dnl
style=put_when(`$6', `dashed', `rounded')]
$1    state_$2 [shape=point, width=0, style=invis]
')

FIRST STATE, NAME.
m4_define(`put_chart', `    subgraph cluster_chart_$1 {
        graph [label="$2", id="chart-$1", class="chart", style=bold]
')
m4_define(`put_end', `$1}
')

ID, SOURCE, TARGET, each of those two again if it is a cluster that clips the edge, LABEL, LINE,
CLASSES, and whether the transition has no target.
m4_define(`put_edge', `    put_node(`$2') -> put_node(`$3') [label="$6", id="transition-$1", m4_dnl
class="transition$8", tooltip="line $7"m4_dnl
put_border(`ltail', `$4')put_border(`lhead', `$5')put_when(`$9', `, style=dashed')]
')

m4_divert(0)m4_dnl
// Written by lurch. To draw it: dot -Tsvg FILE.dot -o FILE.svg
digraph "the_name" {
    graph [compound=true, newrank=true, fontname=Helvetica, fontsize=11, labeljust=l]
    node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11]
    edge [fontname=Helvetica, fontsize=9, arrowsize=0.7]

the_states
the_edges}
