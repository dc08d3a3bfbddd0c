"""What is known only of a search's functions together: its tables and clocks, and which side each plays."""

from treeviz.capturing.arithmetic import Arithmetic
from treeviz.capturing.effects import Effects
from treeviz.capturing.exits import Evidence
from treeviz.capturing.plan import (
    DRIVER,
    NO_SIDE,
    SEARCH,
)
from treeviz.capturing.project import Project
from treeviz.capturing.sides import BACKUP, side_tests, votes
from treeviz.capturing.syntax import first_name
from treeviz.capturing.unit import Unit
from treeviz_traces.vocabulary import CHANCE, MAX, MIN


class Family:
    """A cycle of functions with its starters, and what is only known of them together."""

    def __init__(self, project: Project, units: list[Unit]) -> None:
        self.units = units
        reached = {callee for unit in units for found in unit.callees.values() for callee in found}
        handed_over = [unit for unit in reached if unit not in units and unit.kind == SEARCH]
        self.effects = Effects(project, [*units, *handed_over])
        self.evidence = Evidence(units, self.effects)
        self.arithmetic = {unit: Arithmetic(unit) for unit in units}
        self.compares_values = any(
            unit.flow.choices or each.is_boolean or each.sums
            for unit, each in self.arithmetic.items()
            if unit.kind == SEARCH
        ) or all(unit.kind != SEARCH for unit in units)
        self.tests = {unit: [] if self._negates(unit) else side_tests(unit.flow, False) for unit in units}
        self.sides = {unit: self._fixed_side(unit) for unit in units}
        self._find_second_player()

    def side_variables(self) -> dict[Unit, set[str] | None]:
        found: dict[Unit, set[str] | None] = {}
        for unit in self.units:
            names = {name for test in self.tests[unit] for name in unit.flow.sources(test.test)}
            names = {name for name in names if first_name(name) in unit.function.parameters}
            is_known = names if self.tests[unit] else self.sides[unit] != NO_SIDE
            found[unit] = names if is_known else None
        return found

    def _negates(self, unit: Unit) -> bool:
        return unit.kind == SEARCH and unit.is_negamax

    def _fixed_side(self, unit: Unit) -> int:
        arithmetic, weights = self.arithmetic[unit], list(votes(unit.flow).values())
        if self.tests[unit] or arithmetic.multiplies_both or unit.kind == DRIVER:
            return NO_SIDE
        if arithmetic.sums and not any(abs(weight) == BACKUP for weight in weights):
            return CHANCE
        if self._negates(unit):
            is_min = len(weights) > 1 and max(weights) < 0
            return MIN if is_min != arithmetic.negates_best else MAX
        lenders = [callee for found in unit.callees.values() for callee in found if callee.is_borrowed]
        negates = any(
            self.arithmetic[each].negates(call)
            for each in (unit, *lenders)
            if each in self.arithmetic
            for call in each.callees
        )
        if unit.is_negamax and (negates or arithmetic.factors()):
            cycle = [other for other in self.units if other.kind == SEARCH and other.flow.choices]
            return self._fixed_side(cycle[0]) if cycle else MAX
        if arithmetic.is_boolean:
            return MAX
        return MAX if sum(weights) > 0 else MIN if sum(weights) < 0 else NO_SIDE

    def _find_second_player(self) -> None:
        """Where every branch leans one way, the source still shows which of them was meant for the opponent."""
        cycle = [unit for unit in self.units if unit.kind == SEARCH and unit.flow.choices and not unit.is_negamax]
        if not cycle or any(self.tests[unit] for unit in cycle) or {MAX, MIN} <= {self.sides[unit] for unit in cycle}:
            return
        has_chance = any(self.arithmetic[unit].sums for unit in self.units)
        if len(cycle) == 2 and all(unit.loops for unit in cycle):
            low, high = sorted(
                cycle, key=lambda unit: (sum(votes(unit.flow).values()), "min" not in unit.function.name)
            )
            self.sides[low], self.sides[high] = MIN, MAX
            return
        for unit in cycle:
            self.tests[unit] = side_tests(unit.flow, True)
            if self.tests[unit] or not has_chance:
                self.sides[unit] = NO_SIDE
