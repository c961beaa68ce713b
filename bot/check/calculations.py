"""The calculator's results. One counts only if each operand has a source."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.outcome import Outcome
from bot.check.products import Subjects
from bot.check.values import compare
from bot.evidence import Source
from bot.language.figures import convert, dimension, format_number

_NUMBER = re.compile(r"(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?)(?P<percent> ?%)?")
_WAN = 10_000
# These change a unit. Anywhere but in a product or a quotient, they would be an invented amount.
_FACTORS = frozenset({7, 10, 12, 24, 30, 52, 60, 100, 365, 1000, _WAN})
_WORKING_UNITS = ("month", "year", "day", "h", "min", "g", "kg", "斤", "m", "km", "L", "mL", "kW")
_SCALELESS = ("ratio", "discount", "count", "multiple", "label", "")


@dataclass(frozen=True, slots=True)
class _Origin:
    """What an operand stands for, or a result."""

    units: frozenset[str] = frozenset()
    scale: int = 1
    """10,000 if the number was typed in 万."""
    products: Subjects = frozenset()
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Calculation:
    source: Source
    result: Decimal
    origin: _Origin
    operands: tuple[Decimal, ...]
    invented: Decimal | None
    """An operand with no source."""


@lru_cache(maxsize=256)
def audit(facts: EvidenceFacts, own: tuple[FigureMention, ...]) -> tuple[Calculation, ...]:
    given = [it for it in (*facts.mentions, *own) if it.figure.kind == "quantity"]
    given = [it for it in given if it.source is None or it.source.kind != "outside"]
    done: dict[Source, Calculation] = {}
    # Twice, since one may build on another that comes later in the evidence, from an earlier turn.
    for source in 2 * [it for it in facts.sources if it.kind == "calculation"]:
        expression, _, result = source.text.rpartition("=")
        is_sound = source in done and done[source].invented is None
        if not is_sound and (number := _NUMBER.search(result)):
            done[source] = _audit(source, expression, _value(number), given, list(done.values()))
    return tuple(done.values())


def calculated(claim: FigureMention, calculations: tuple[Calculation, ...]) -> Outcome | None:
    """None if the figure is in no calculation."""
    miss = None
    for calculation in calculations if claim.figure.kind == "quantity" else ():
        origin = calculation.origin
        if not _is_result(claim, calculation) and not _is_operand(claim, calculation):
            continue
        if calculation.invented is not None:
            miss = Outcome(False, "operands", format_number(calculation.invented))
        elif claim.products and origin.products and claim.products.isdisjoint(origin.products):
            miss = Outcome(False, "product", ", ".join(sorted(origin.products)))
        else:
            return Outcome(True, "calculated", sources=(calculation.source, *origin.sources))
    return miss


def _audit(
    source: Source, expression: str, result: Decimal, given: list[FigureMention], earlier: list[Calculation]
) -> Calculation:
    origins, operands, invented = [], [], None
    for number in _NUMBER.finditer(expression):
        value = _value(number)
        operands.append(value)
        origin = _origin(value, given, earlier)
        if origin is not None:
            origins.append(origin)
        elif not _is_constant(value, expression[: number.start()], expression[number.end() :]):
            invented = value if invented is None else invented
    if not origins and invented is None:
        invented = operands[0] if operands else result
    return Calculation(source, result, _combined(origins, expression), tuple(operands), invented)


def _value(number: re.Match[str]) -> Decimal:
    return Decimal(number["digits"].replace(",", "")) / (100 if number["percent"] else 1)


def _is_constant(value: Decimal, before: str, after: str) -> bool:
    left, right = before.rstrip()[-1:], after.lstrip()[:1]
    if value == 1:
        return True
    if value == 2:
        return left in ("/", "÷")
    return value in _FACTORS and bool({left, right} & set("*/×÷"))


def _origin(value: Decimal, given: list[FigureMention], earlier: list[Calculation]) -> _Origin | None:
    for calculation in reversed(earlier):
        if calculation.invented is None and _rounds_to(calculation.result, value):
            return calculation.origin
    matches = [(it, scale) for it in given if (scale := _scale_typed(value, it))]
    if not matches:
        return None
    scale = min(scale for _, scale in matches)
    found = [it for it, its_scale in matches if its_scale == scale]
    units = frozenset(map(_unit_of, found))
    is_a_products = all(it.products and it.source for it in found)
    products = frozenset[str]().union(*(it.products for it in found if is_a_products))
    return _Origin(units, scale, products, tuple(it.source for it in found[:1] if it.source))


def _unit_of(operand: FigureMention) -> str:
    """A customer's small bare number counts items. Any other bare number may be in any unit."""
    if operand.figure.unit or operand.dimension == "money":
        return operand.figure.unit or "CNY"
    return "个" if operand.source is None and operand.counts_items else ""


def _scale_typed(operand: Decimal, mention: FigureMention) -> int | None:
    """1 or 10,000 if the operand is one way to type the figure."""
    unit = mention.figure.unit
    for value in filter(None, (mention.figure.value, mention.figure.high)):
        share = value / 100 if unit == "%" else value / 10 if unit == "折" else None
        months = "month" if unit == "期" else unit
        forms = {value, *(convert(value, months, other) for other in _WORKING_UNITS)}
        if operand in forms or (share is not None and operand in (share, share * 100, 1 - share, 1 + share)):
            return 1
        if value >= _WAN and operand * _WAN == value:
            return _WAN
    return None


def _combined(origins: list[_Origin], expression: str) -> _Origin:
    scale = max((origin.scale for origin in origins), default=1)
    if re.search(r"[/÷] ?10,?000(?!\d)", expression):
        scale *= _WAN
    elif re.search(r"[*×] ?10,?000(?!\d)", expression):
        scale = 1
    units = frozenset().union(*(origin.units for origin in origins))
    if re.search("[/÷]", expression):
        units |= {"%", "倍", "折"}
    products = frozenset().union(*(origin.products for origin in origins))
    return _Origin(units, scale, products, tuple(source for origin in origins for source in origin.sources))


def _is_result(claim: FigureMention, calculation: Calculation) -> bool:
    origin, unit = calculation.origin, claim.figure.unit
    values = [calculation.result * origin.scale]
    if unit in ("%", "倍", "折"):
        values = [calculation.result * factor for factor in ((1, 100) if unit == "%" else (1, 10))]
    elif calculation.invented is not None:
        values.append(calculation.result * _WAN)
    if calculation.invented is None and not _may_have_unit(calculation, claim):
        return False
    ends = [claim.value] if claim.figure.high is None or claim.figure.loose else []
    return any(compare(claim, end, value) or _rounds_to(value, end) for value in values for end in ends)


def _may_have_unit(calculation: Calculation, claim: FigureMention) -> bool:
    """A sum or difference keeps its operands' unit. A quotient may be of another kind, but not money."""
    unit, units = claim.figure.unit, calculation.origin.units
    dimensions = {dimension(it) for it in units}
    if claim.dimension == "money":
        if "money" in dimensions:
            return not unit or unit in units
        return "" in units
    if not unit or unit in units or "" in units:
        return True
    divides = re.search("[/÷]", calculation.source.text) is not None
    return divides and (dimension(unit) not in dimensions or dimension(unit) in ("duration", "count"))


def _is_operand(claim: FigureMention, calculation: Calculation) -> bool:
    """Working shown: the 0.3 of "× 0.3", or the 36 of "36期"."""
    is_plain = claim.dimension in _SCALELESS or claim.figure.unit == "month"
    shown = claim.value / 100 if claim.figure.unit == "%" else claim.value
    in_working = re.search(r"[*×÷/=+]", claim.clause) is not None or claim.figure.unit in ("期", "month", "%")
    return is_plain and in_working and shown in calculation.operands and "warranty" not in claim.attributes


def _rounds_to(exact: Decimal, shown: Decimal) -> bool:
    """6441.6667 may be given as 6441.67 or 6442."""
    places = -int(shown.normalize().as_tuple().exponent)
    gap = abs(exact - shown)
    return gap <= Decimal("0.5").scaleb(-max(places, 0)) and gap <= exact / 100
