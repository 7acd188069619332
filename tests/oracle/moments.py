"""A moment of a run, as a requirement's condition sees it."""

from dataclasses import dataclass

from tests.oracle.appendix_d import name_match
from tests.oracle.values import Value, strictly_equal, to_string

HAPPENINGS = ("Entered", "Left", "Got", "Dropped", "Sent", "Called")
# The two kinds of moment at which every happening is false.
STABLE, MICROSTEP = "stable", "microstep"


@dataclass
class Moment:
    kind: str
    name: str  # of the state, event or function
    values: list[Value]  # the event's payload, or the function's arguments
    active: set[str]
    data: dict[str, Value]

    def lookup(self, name: str) -> Value:
        if name == "_event":
            return {"name": self.name, "data": self.values[0]}
        return self.data[name]

    def call(self, name: str, arguments: list[Value]) -> Value:
        subject, wanted = to_string(arguments[0]), arguments[1:]
        state_id = subject.rpartition(".")[2]
        if name == "In":
            return state_id in self.active
        if name != self.kind:
            return False
        if name in ("Entered", "Left"):
            return state_id == self.name
        if name == "Called":
            is_named = f".{self.name}".endswith(f".{subject}")
            return is_named and all(map(strictly_equal, wanted, self.values))
        return name_match((subject,), self.name)
