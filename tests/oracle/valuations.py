"""The textbook automaton of an LTL formula, with no simplification.

A state is a guess of which subformulas are true at the next moment. Every guess is tried, and is
kept if the moment bears out the guess before it. That alone would let an eventuality be put off for
ever, so each one must also be settled again and again. Of all guesses, only the true ones last.
"""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tests.oracle.ltl import Formula, Letter, connective

TEMPORAL = ("X", "G", "F", "U", "W", "R")
# The value that these take by putting the matter off for ever, and that they may not take that way.
UNEARNED = {"F": True, "U": True, "G": False, "W": False, "R": False}

Guess = tuple[bool, ...]  # for each temporal subformula, of itself, or for X of its operand


class Valuation(NamedTuple):
    holds: bool  # the whole formula, at this moment
    fulfils: Guess  # what the moment before must have guessed
    guess: Guess
    settled: frozenset[int]  # the temporal subformulas that are not being put off


def subformulas(formula: Formula) -> Iterator[Formula]:
    for operand in formula.operands:
        yield from subformulas(operand)
    yield formula


def unrolled(operator: str, values: list[bool], later: bool) -> bool:
    """A temporal operator's value, from those of its operands now and the guess for it."""
    left, right = values[0], values[-1]
    weak_or_strong_until = right or (left and later)
    others = {"X": later, "G": right and later, "F": right or later, "R": right and (left or later)}
    return others.get(operator, weak_or_strong_until)


class Automaton:
    def __init__(self, formula: Formula) -> None:
        self.parts = list(dict.fromkeys(subformulas(formula)))
        self.temporal = [part for part in self.parts if part.operator in TEMPORAL]
        self.valuations = cache(self.all_valuations)

    def all_valuations(self, letter: Letter) -> list[Valuation]:
        guesses = itertools.product([False, True], repeat=len(self.temporal))
        return [self.valuation(letter, guess) for guess in guesses]

    def valuation(self, letter: Letter, guess: Guess) -> Valuation:
        truth: dict[Formula, bool] = {}
        settled = set()
        for part in self.parts:
            operator, values = part.operator, [truth[operand] for operand in part.operands]
            if operator == "atom":
                truth[part] = letter[part.atom]
            elif operator in TEMPORAL:
                index = self.temporal.index(part)
                truth[part] = unrolled(operator, values, guess[index])
                needs_no_guess = truth[part] == unrolled(operator, values, not guess[index])
                if needs_no_guess or truth[part] != UNEARNED.get(operator):
                    settled.add(index)
            else:
                truth[part] = connective(operator, values)
        guessed = (part.operands[0] if part.operator == "X" else part for part in self.temporal)
        fulfils = tuple(truth[part] for part in guessed)
        return Valuation(truth[self.parts[-1]], fulfils, guess, frozenset(settled))

    def can_stay(self, valuation: Valuation) -> bool:
        """Whether it is the true one for a run that stays at this moment for ever."""
        return valuation.fulfils == valuation.guess and len(valuation.settled) == len(self.temporal)
