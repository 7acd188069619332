"""Random requirements about generated charts, and random settings for which runs count."""

from random import Random
from xml.etree.ElementTree import Element

from tests.generate.claims import ClaimWriter
from tests.generate.shape import descendants

UNARY = ["!", "X", "X", "G", "[]", "F", "<>"]
BINARY = ["U", "U", "W", "R", "&&", "||", "->", "<->"]
# Formulas that often hold, or that turn on fairness. Each @ becomes a smaller formula.
PATTERNS = ["G F @", "F G @", "G (@ -> F @)", "G (@ -> X @)", "G (@ -> @ U @)", "G (@ -> @ W @)",
            "G F @ -> G F @", "F @", "G (@ -> X (@ R @))"]
ASSUMPTIONS = ["G F @", "G F @", "G @", "F @", "F G @", "G (@ -> F @)", "G (@ -> X @)", "@ U @"]


class RequirementWriter(ClaimWriter):
    def __init__(self, random: Random, roots: list[Element], taken: list[str], unit: int) -> None:
        """`taken` are the events that Got and Dropped may name. Times are multiples of `unit`."""
        super().__init__(random, roots)
        self.taken, self.unit = taken, unit

    def data_test(self) -> str:
        """What a chart's data holds before it starts is not fixed, but it is not 1 or 2."""
        name = self.qualifier(self.random.choice(self.roots)) + "sum"
        return f"{name} {self.random.choice(['==', '==', '!='])} {self.random.randint(1, 2)}"

    def state_happening(self) -> str:
        """Whether a chart that ends leaves its last state is not fixed."""
        root = self.random.choice(self.roots)
        state = self.random.choice(descendants(root))
        kinds = ["Entered"] if state in root.findall("final") else ["Entered", "Left"]
        return f"{self.random.choice(kinds)}('{self.qualifier(root)}{state.attrib['id']}')"

    def event_happening(self, event: str) -> str:
        happening = f"{self.random.choice(['Got', 'Got', 'Dropped'])}('{event}')"
        if event == "pay" and self.random.random() < 0.7:
            return f"({happening} && _event.data.v == {self.random.randrange(2)})"
        if self.random.random() < 0.2:
            return f"({happening} && _event.name == '{event}')"
        return happening

    def action_happening(self, action: Element) -> str:
        if action.tag != "script":
            return f"Sent('{action.attrib['event']}')"
        function, _, arguments = (action.text or "").partition("(")
        name = self.random.choice([function, function.rpartition(".")[2]])
        count = self.random.randint(0, len(arguments.split(",")) * (arguments != ")"))
        return f"Called('{name}'{''.join(f', {self.random.randrange(2)}' for _ in range(count))})"

    def happening(self) -> str:
        tags = ("send", "raise", "script")
        actions = [each for root in self.roots for each in root.iter() if each.tag in tags]
        pick = self.random.random()
        if pick < 0.35 and self.taken:
            return self.event_happening(self.random.choice(self.taken))
        if pick < 0.65 and actions:
            return self.action_happening(self.random.choice(actions))
        return self.state_happening()

    def condition(self) -> str:
        happening, other, test = self.happening(), self.happening(), self.test()
        mixed = [f"{happening} && ({test})", f"{happening} || {other}", f"{happening} || {test}"]
        rare = self.random.choice([f"!{happening}", f"!{happening} && ({test})"])
        return self.random.choice([happening] * 5 + [test] * 4 + mixed + [rare])

    def time(self) -> str:
        return f"{self.random.randint(1, 4) * self.unit}ms"

    def formula(self, atoms: list[str], size: int) -> str:
        """With `size` operators. Where parentheses are left out, precedence decides."""
        if size == 0:
            return self.random.choice(atoms * 8 + ["true", "false"])
        if self.random.random() < 0.5:
            return f"{self.random.choice(UNARY)} {self.formula(atoms, size - 1)}"
        share = self.random.randrange(size)
        left, right = self.formula(atoms, share), self.formula(atoms, size - 1 - share)
        text = f"{left} {self.random.choice(BINARY)} {right}"
        return f"({text})" if self.random.random() < 0.6 else text

    def filled(self, pattern: str, sizes: list[int]) -> str:
        atoms = [f"{{{self.condition()}}}" for _ in range(3)]
        first, *rest = pattern.split("@")
        holes = (self.formula(atoms, self.random.choice(sizes)) for _ in rest)
        return first + "".join(hole + text for hole, text in zip(holes, rest))

    def never(self) -> str:
        after, until = f" after {self.condition()}", f" until {self.condition()}"
        timed = f" for {self.time()}"
        spans = ["", after, until, timed, after + until, after + until, *[after + timed] * 3]
        return f"never {self.condition()}{self.random.choice(spans)}"

    def requirement(self) -> str:
        leads_to = f"leads-to {self.condition()} ~> {self.condition()}"
        return self.random.choice([
            *[self.never()] * 4,
            *[leads_to, f"{leads_to} within {self.time()}"] * 2,
            *[f"ltl {self.filled(self.random.choice(PATTERNS), [0, 0, 0, 1])}"] * 3,
            *[f"ltl {self.filled('@', [2, 3, 4, 5])}"] * 2,
            *[f"progress {self.condition()}"] * 2,
            f"reachable {self.happening()} && ({self.test()})",
            f"invariant {self.test()} || {self.test()}",
            f"recoverable {self.test()}",
        ])

    def requirements(self, count: int) -> list[str]:
        return [f"[R-{number}] {self.requirement()}" for number in range(count)]

    def run_settings(self, inputs: list[str]) -> list[str]:
        """Any of `inputs` may be called fair."""
        optional = [
            (0.6, f"fairness {self.random.choice(['weak', 'strong', 'strong', 'none', 'none'])}"),
            (0.3, f"assume {self.filled(self.random.choice(ASSUMPTIONS), [0])}"),
            (0.05, f"assume {self.filled('@', [1, 2])}"),
            (0.3, f"end {self.random.choice(['true', self.test()])}"),
        ]
        if inputs:
            fair = self.random.sample(inputs, self.random.randint(1, len(inputs)))
            optional.append((0.6, f"fair {' '.join(fair)}"))
        return [line for chance, line in optional if self.random.random() < chance]
