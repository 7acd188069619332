"""Executable content. An invoked chart's name is also the id of its <invoke>."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from tests.oracle import script
from tests.oracle.document import LINE, State
from tests.oracle.values import UNDEFINED, ScriptError, Value, clone, to_string

if TYPE_CHECKING:
    from tests.oracle.session import Session

# The target of a <send> that goes to the host.
HOST = "host"


class Unreachable(Exception):
    """What SCXML turns into error.communication. Like any error, it ends the block."""


@dataclass(frozen=True)
class Event:
    name: str
    data: Value = UNDEFINED
    invokeid: str = ""
    origin: str = ""  # the <send>, by which states with queued events may be told apart


@dataclass(frozen=True)
class Timer:
    remaining: int
    sender: str
    receiver: str
    event: Event
    send: Element


def parameters(session: "Session", element: Element) -> dict[str, Value]:
    pairs = [(name, name) for name in element.get("namelist", "").split()]
    pairs += [(param.attrib["name"], param.attrib["expr"]) for param in element.findall("param")]
    return {name: clone(script.evaluate(text, session)) for name, text in pairs}


def done_data(session: "Session", final: State | None) -> Value:
    element = final.element.find("donedata") if final else None
    return UNDEFINED if element is None else parameters(session, element) or UNDEFINED


def attribute(session: "Session", element: Element, name: str, default: str = "") -> str:
    if f"{name}expr" in element.attrib:
        return to_string(script.evaluate(element.attrib[f"{name}expr"], session))
    return element.get(name, default)


def milliseconds(delay: str) -> int:
    return int(delay[:-2]) if delay.endswith("ms") else round(float(delay[:-1]) * 1000)


def send(session: "Session", element: Element) -> None:
    target = attribute(session, element, "target")
    name = attribute(session, element, "event")
    invokeid = session.name if target == "#_parent" else ""
    origin = f"{session.name}:{element.attrib[LINE]}"
    event = Event(name, parameters(session, element) or UNDEFINED, invokeid, origin)
    delay = milliseconds(attribute(session, element, "delay", "0ms"))
    special = {"": session.name, "#_parent": session.parent}
    receiver = special.get(target, target.removeprefix("#_").removeprefix("scxml_"))
    session.world.note("Sent", name)
    if target == HOST or (receiver == session.name and not session.awaits(name)):
        session.world.record.unheeded = True
        if target == HOST or not delay or event.data is not UNDEFINED:
            told = delay if target == HOST else 0
            session.world.record.outputs.append(f"sends {name} {target} {told} {event.data}")
    if target == HOST:
        return
    if target == "#_internal":
        session.raise_event(event)
    elif delay:
        session.world.arm(Timer(delay, session.name, receiver, event, element))
    elif not session.world.deliver(receiver, event):
        raise Unreachable(target)


def branch(session: "Session", element: Element) -> None:
    taken = session.holds(element.attrib["cond"])
    for child in element:
        if child.tag in ("elseif", "else"):
            if taken:
                return
            taken = session.holds(child.get("cond", "true"))
        elif taken:
            execute(session, child)


def loop(session: "Session", element: Element) -> None:
    items = script.evaluate(element.attrib["array"], session)
    if not isinstance(items, list):
        raise ScriptError("not an array")
    for index, item in enumerate(list(items)):
        session.data[element.attrib["item"]] = item
        if "index" in element.attrib:
            session.data[element.attrib["index"]] = float(index)
        execute_all(session, element)


def execute(session: "Session", element: Element) -> None:
    match element.tag:
        case "assign":
            value = script.evaluate(element.attrib["expr"], session)
            script.assign(element.attrib["location"], value, session.data, session)
        case "log":
            script.evaluate(element.attrib["expr"], session)
        case "script":
            script.evaluate(element.text or "", session)
        case "raise":
            session.world.note("Sent", element.attrib["event"])
            session.raise_event(Event(element.attrib["event"]))
        case "send":
            send(session, element)
        case "cancel":
            session.world.disarm(session.name, element.attrib["sendid"])
        case "if":
            branch(session, element)
        case "foreach":
            loop(session, element)
        case _:
            raise NotImplementedError(element.tag)


def execute_all(session: "Session", elements: Iterable[Element]) -> None:
    for element in elements:
        execute(session, element)
