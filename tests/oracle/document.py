"""An SCXML document as a tree of states."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

STATE_TAGS = ("state", "parallel", "final")
LINE = "line"


@dataclass(eq=False)
class Transition:
    source: "State"
    element: Element
    targets: list["State"]

    def __post_init__(self) -> None:
        self.descriptors = tuple(self.element.get("event", "").split())
        self.line = int(self.element.get(LINE, "0"))


@dataclass(eq=False)
class State:
    """Also the root and a history, whose default transition is its `initial`."""

    element: Element
    parent: "State | None"
    order: int
    children: list["State"] = field(default_factory=list, repr=False)
    histories: list["State"] = field(default_factory=list, repr=False)
    transitions: list[Transition] = field(default_factory=list, repr=False)
    initial: Transition = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.id = self.element.get("id", "")
        self.ancestors: list[State] = [self.parent, *self.parent.ancestors] if self.parent else []
        self.is_parallel = self.element.tag == "parallel"
        self.is_final = self.element.tag == "final"
        self.is_history = self.element.tag == "history"

    @property
    def is_atomic(self) -> bool:
        return not self.children

    @property
    def is_compound(self) -> bool:
        return self.element.tag == "state" and bool(self.children)

    def descends_from(self, other: "State | None") -> bool:
        return other in self.ancestors


class Document:
    def __init__(self, element: Element) -> None:
        self.name = element.get("name", "")
        self.late = element.get("binding") == "late"
        self.states: list[State] = []
        self.root = self.state_read(element, None)
        if not self.root.children:
            raise LookupError("a chart has no states")
        self.by_id = {state.id: state for state in self.states}
        for state in self.states:
            self.transitions_read(state)
        descriptors = (name for s in self.states for t in s.transitions for name in t.descriptors)
        self.awaited = tuple(sorted({name.removesuffix(".*") for name in descriptors}))
        self.invoked = {
            invoke: Document(chart)
            for state in self.states
            for invoke in state.element.findall("invoke")
            for chart in invoke.findall("content/scxml")
        }

    def family(self) -> list["Document"]:
        """This chart, and all that it invokes at any depth."""
        return [self, *(each for child in self.invoked.values() for each in child.family())]

    @property
    def arms_timers(self) -> bool:
        blocks = (each for state in self.states for each in state.element)
        own = (block for block in blocks if block.tag not in (*STATE_TAGS, "invoke"))
        return any({"delay", "delayexpr"} & set(s.attrib) for b in own for s in b.iter("send"))

    def state_read(self, element: Element, parent: State | None) -> State:
        state = State(element, parent, len(self.states))
        self.states.append(state)
        for child in element:
            if child.tag in STATE_TAGS:
                state.children.append(self.state_read(child, state))
            elif child.tag == "history":
                state.histories.append(self.state_read(child, state))
        return state

    def transition_read(self, source: State, element: Element) -> Transition:
        targets = [self.by_id[name] for name in element.get("target", "").split()]
        return Transition(source, element, targets)

    def transitions_read(self, state: State) -> None:
        if state.is_history:
            state.initial = self.transition_read(state, state.element[0])
            return
        written = state.element.findall("transition")
        state.transitions = [self.transition_read(state, element) for element in written]
        initial = state.element.find("initial/transition")
        if initial is None:
            first = state.children[0].id if state.children else ""
            initial = Element("transition", target=state.element.get("initial", first))
        state.initial = self.transition_read(state, initial)


def document_read(path: Path) -> Document:
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, attributes | {LINE: str(parser.CurrentLineNumber)})

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(path.read_bytes(), True)
    return Document(builder.close())
