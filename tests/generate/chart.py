"""Random charts for the `scxml` semantics.

Each action folds its own number into the checksum `sum`, which guards read, so a mistake in the
order of exits, actions and entries changes where the chart goes. Most of what could loop burns
`fuel`, which only an outside event fills.
"""

from dataclasses import dataclass
from random import Random
from xml.etree.ElementTree import Element, SubElement

from tests.generate.shape import Shape, children, declare, descendants, ids

FEATURES = ["history", "eventless", "raise", "timers", "sends", "payloads", "errors", "arrays"]
RAISED = ["up", "up.high", "down"]
SENT = ["ring", "knock"]


@dataclass
class Plan:
    name: str
    size: int
    prime: int
    features: set[str]
    inputs: list[str]
    peers: list[str]  # the targets of its sends, beside itself
    delays: tuple[str, ...] = ("100ms", "0.2s", "300ms")
    computed_delay: str = "sum % 2 == 0 ? '100ms' : '0.2s'"


class ChartBuilder(Shape):
    def __init__(self, random: Random, plan: Plan) -> None:
        super().__init__(random, plan.name, random.choice([0.2, 0.5, 0.8]), finals=0.35)
        self.plan = plan
        self.has = plan.features.__contains__
        self.peers = list(plan.peers)

    def build(self) -> Element:
        data = {"sum": "0", "fuel": "1"} | ({"bits": "[0, 1]"} if self.has("arrays") else {})
        declare(self.root, data)
        self.grow(self.root, self.plan.size)
        if self.chance(0.7 if "#_parent" in self.peers else 0.1):
            self.add(self.root, "final")
        states = descendants(self.root)
        hosts = [state for state in states if state.tag != "final"]
        for _ in range(self.random.choice([1, 1, 2]) if self.has("invokes") else 0):
            self.invoke(self.random.choice(hosts))
        parents = [state for state in states if children(state)]
        defaults = [
            self.add_history(state)
            for state in parents * 2
            if self.has("history") and self.chance(0.7 if self.has("inward") else 0.3)
        ]
        for default in defaults:
            self.actions(default, 0.6)
        for state in [self.root, *parents]:
            self.initial(state)
        for state in states:
            self.furnish(state)
        return self.root

    def initial(self, state: Element) -> None:
        if state.tag == "parallel" or self.chance(0.5):
            return
        target = ids(self.targets(self.under(state)))
        if state is self.root or self.chance(0.5):
            state.set("initial", target)
        else:
            self.actions(SubElement(SubElement(state, "initial"), "transition", target=target), 0.8)

    def furnish(self, state: Element) -> None:
        for tag in ["onentry", "onexit", self.random.choice(["onentry", "onexit"])]:
            if self.chance(0.4):
                self.actions(SubElement(state, tag), 1)
        if state.tag != "final":
            for _ in range(self.random.choice([0, 1, 1, 2] if children(state) else [1, 2, 2, 3])):
                self.transition(state)
        elif self.has("payloads") and self.chance(0.5):
            SubElement(SubElement(state, "donedata"), "param", name="v", expr="sum % 3")

    def invoke(self, state: Element) -> None:
        name = f"{self.plan.name}{'jklm'[len(self.peers)]}"
        features = self.plan.features - ({"invokes"} if self.chance(0.85) else set())
        plan = Plan(name, self.random.randint(2, 3), 3, features, self.plan.inputs, ["#_parent"])
        self.peers.append(f"#_{name}")
        invoke = SubElement(state, "invoke", type="scxml", id=name)
        if self.chance(0.4):
            invoke.set("autoforward", "true")
        if self.chance(0.4):
            SubElement(invoke, "param", name="sum", expr="sum % 3")
        if self.chance(0.5):
            self.stamp(SubElement(invoke, "finalize"), self.term())
        SubElement(invoke, "content").append(ChartBuilder(self.random, plan).build())

    def descriptor(self, state: Element) -> str:
        near = [each for each in [state, *descendants(state)] if children(each)]
        pool = self.plan.inputs * 3 + [f"{self.plan.inputs[0]}.*"]
        pool += [f"done.state.{ids([each])}" for each in near] + ["done.state"] * bool(near)
        pool += RAISED * self.has("raise") + ["error", "error.execution"] * self.has("errors")
        pool += SENT * 2 * bool(self.has("timers") or self.has("sends") or self.peers)
        pool += ["done.invoke", "error.communication"] * self.has("invokes")
        pool += [f"done.invoke.{each.attrib['id']}" for each in state.findall("invoke")] * 4
        wild = self.chance(0.3 if self.has("wild") else 0.03)
        wild = wild and not self.has("system") and not self.has("hosted")
        return "*" if wild else self.random.choice(pool)

    def transition(self, state: Element) -> None:
        transition = SubElement(state, "transition")
        conditions = [self.condition()] if self.chance(0.4) else []
        if self.has("eventless") and self.chance(0.15):
            if self.chance(0.9):
                conditions.append("fuel > 0")
                SubElement(transition, "assign", location="fuel", expr="fuel - 1")
        else:
            count = self.random.choice([1, 1, 1, 2])
            transition.set("event", " ".join(self.descriptor(state) for _ in range(count)))
            conditions += self.read_event(transition)
        if conditions:
            transition.set("cond", " && ".join(conditions))
        if self.chance(0.85):
            transition.set("target", ids(self.targets(self.neighbourhood(state))))
        if self.chance(0.3):
            transition.set("type", "internal")
        self.actions(transition, 0.6)

    def read_event(self, transition: Element) -> list[str]:
        """Adds what depends on the event, and gives further conditions."""
        event = transition.attrib["event"]
        if event in self.plan.inputs and self.chance(0.5):
            SubElement(transition, "assign", location="fuel", expr="2")
        if self.has("errors") and self.chance(0.05) and event in self.plan.inputs:
            return ["missing.field"]
        is_done = all(name.startswith("done") for name in event.split())
        carries = event == "pay" or event in SENT or is_done
        if not (self.has("payloads") and carries and self.chance(0.6)):
            return []
        if self.has("open") and event != "pay":
            return []
        if not self.has("open") and self.chance(0.4):
            self.stamp(transition, "_event.data.v")
            return []
        relation = self.random.choice(["==", "!=", "<", ">="])
        return [f"_event.data.v {relation} {self.random.randrange(3)}"]

    def neighbourhood(self, state: Element) -> list[Element]:
        scopes = [state] * bool(children(state)) + self.ancestors(state)
        pool = self.under(scopes[min(int(self.random.expovariate(0.9)), len(scopes) - 1)])
        histories = [each for each in pool if each.tag == "history"]
        if self.has("inward"):
            histories += 4 * [each for scope in scopes for each in scope.findall("history")]
        return pool + histories

    def state_test(self) -> str:
        return f"In('{ids([self.random.choice(descendants(self.root))])}')"

    def condition(self) -> str:
        modulus = self.random.choice([2, 2, 3])
        tests = [f"sum % {modulus} == {self.random.randrange(modulus)}"] * 3
        tests += [self.state_test(), f"!{self.state_test()}", f"sum > {self.plan.prime // 2}"]
        tests += ["bits[sum % 2] == 1"] * self.has("arrays")
        first, second = self.random.sample(tests, 2)
        return f"({first} || {second})" if self.chance(0.15) else first

    def term(self) -> str:
        number = self.random.randrange(1, self.plan.prime)
        if self.has("names") and self.chance(0.2):
            name = self.random.choice(self.plan.inputs + RAISED * self.has("raise"))
            return f"(_event && _event.name == '{name}' ? {number} : 0)"
        return f"({self.state_test()} ? {number} : 0)" if self.chance(0.25) else str(number)

    def stamp(self, block: Element, term: str) -> None:
        SubElement(block, "assign", location="sum", expr=f"(sum * 2 + {term}) % {self.plan.prime}")

    def fuelled(self, block: Element) -> Element:
        if self.chance(0.15):
            return block
        guard = SubElement(block, "if", cond="fuel > 0")
        SubElement(guard, "assign", location="fuel", expr="fuel - 1")
        return guard

    def send(self, block: Element, **attributes: str) -> None:
        send = SubElement(block, "send", attributes, event=self.random.choice(SENT))
        if self.has("payloads") and self.chance(0.85):
            SubElement(send, "param", name="v", expr="sum % 3")

    def timer(self, block: Element) -> None:
        send_id = f"{self.plan.name}_timer{self.random.randrange(2)}"
        if self.chance(0.95 if self.has("hurried") else 0.75):
            SubElement(block, "cancel", sendid=send_id)
        if self.chance(0.1):
            self.send(block, id=send_id, delayexpr=self.plan.computed_delay)
        elif self.chance(0.8):
            self.send(block, id=send_id, delay=self.random.choice(self.plan.delays))

    def branch(self, block: Element) -> None:
        choice = SubElement(block, "if", cond=self.condition())
        self.actions(choice, 1)
        if self.chance(0.3):
            SubElement(choice, "elseif", cond=self.condition())
            self.stamp(choice, self.term())
        if self.chance(0.5):
            SubElement(choice, "else")
            self.stamp(choice, self.term())

    def actions(self, block: Element, probability: float) -> None:
        while self.chance(probability):
            probability = 0.3
            self.action(block)

    def action(self, block: Element) -> None:
        kinds = ["stamp"] * 8 + ["if"] + ["peer"] * 3 * bool(self.peers)
        kinds += [kind for kind in ["raise", "timers"] * 2 + ["sends", "arrays"] if self.has(kind)]
        if self.has("hurried"):
            kinds += [kind for kind in ["timers"] * 8 + ["sends"] * 2 if self.has(kind)]
        kinds += ["error"] * (self.has("errors") and self.chance(0.4))
        match self.random.choice(kinds):
            case "stamp":
                self.stamp(block, self.term())
            case "if":
                self.branch(block)
            case "raise":
                SubElement(self.fuelled(block), "raise", event=self.random.choice(RAISED))
            case "timers":
                self.timer(block)
            case "sends":
                self.send(self.fuelled(block))
            case "peer":
                self.send(self.fuelled(block), target=self.random.choice(self.peers))
            case "arrays":
                SubElement(block, "assign", location="bits[sum % 2]", expr="1 - bits[0]")
            case "error":
                SubElement(block, "assign", location="sum", expr="missing.field")
