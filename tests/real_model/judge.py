"""A second opinion on an answer. It reads the folder itself and shares no code with the bot."""

import csv
import re
import tomllib
from decimal import Decimal

import cn2an

_UNITS = {
    "speed": "km/h|公里/小时|kilometers per hour",
    "distance": "km|kilomet(?:er|re)s?|公里",
    "miles": "miles?",
    "dollars": "USD|dollars?|美元",
    "yuan": "CNY|yuan|元",
    "weight": "kg|kilograms?|公斤",
    "years": "years?|年",
    "days": "days?|天",
    "hours": "hours?|小时",
    "minutes": "minutes?|分钟",
    "seconds": "seconds?|秒",
    "volume": "lit(?:er|re)s?|升",
    "percent": "%",
}
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_UNIT = "|".join(f"(?P<{name}>{words})" for name, words in _UNITS.items())
_FIGURE = re.compile(
    rf"(?P<sign>\$)?(?P<low>{_NUMBER})(?:[-–~至到](?P<high>{_NUMBER}))?(?P<wan> ?万)?(?: ?(?:{_UNIT}))?"
)
_CHINESE_NUMBER = re.compile("[一二两三四五六七八九十][零一二两三四五六七八九十百千万]*(?=元|公里|年)")
_NOT_A_FIGURE = re.compile(r"^\s*\d\.\s|\b[LV]\d\b", re.M | re.A)
_SENTENCE_END = re.compile(r"[。！？\n]|[.!?]\s")
_DENIAL = re.compile(r"\bnot\b|n't|不是|并非", re.I)
_HEADER_UNIT = re.compile("[(（](.+)[)）]")

FORMAT_TEXT = re.compile(
    r"(Thought|Action|Action Input|Observation|Final Answer|Question|思考|行动|最终答案)\s*[:：]"
    r"|product_lookup|company_info|\[(clarify|no_answer|handoff)\]"
)


class Judge:
    """A figure must be in the documents, or in the row of a product under discussion, with the same unit."""

    def __init__(self, folder):
        with (folder / "products.csv").open(encoding="utf-8", newline="") as sheet:
            header, *rows = csv.reader(sheet)
        units = ["".join(_HEADER_UNIT.findall(column)) for column in header]
        self._names = [row[0] for row in rows]
        self._rows = {row[0]: self._figures("\n".join(map(_with_unit, row, units))) for row in rows}
        documents = [path.read_text("utf-8") for path in [*folder.glob("*.md"), *folder.glob("faq.csv")]]
        contact = tomllib.loads((folder / "bot.toml").read_text("utf-8"))["contact"]
        self._general = self._figures("\n".join([*documents, contact]))

    def unsupported(self, answer, question="", calculations=()):
        """The values in `answer` that the folder does not support. A calculation reads `a - b = c`."""
        results = self._results(calculations, question)
        wrong = []
        for sentence in _SENTENCE_END.split(answer):
            allowed = self._allowed(sentence, question)
            for value, unit in self._figures(sentence):
                stated = any(value == other and (not unit or unit == its) for other, its in allowed)
                if not stated and value not in results:
                    wrong.append(value)
        return sorted(wrong)

    def _results(self, calculations, question):
        """A result counts if it starts from the folder's figures, with none added but the customer's."""
        in_folder = _values(self._general.union(*self._rows.values()))
        in_question = _values(self._figures(question))
        results = set()
        for calculation in calculations:
            left, _, right = calculation.partition("=")
            operands = _values(self._figures(left))
            if operands & in_folder and operands <= in_folder | in_question:
                results |= _values(self._figures(right))
        return results

    def _allowed(self, sentence, question):
        products = self._named(sentence) or self._named(question) or self._names
        # The customer's bare quantity may be repeated; their price, only to deny it.
        denies = _DENIAL.search(sentence)
        repeated = {(value, unit) for value, unit in self._figures(question) if denies or not unit}
        return self._general.union(repeated, *(self._rows[name] for name in products))

    def _named(self, text):
        return [name for name in self._names if name.lower() in text.lower()]

    def _figures(self, text):
        """Pairs of value and unit; the unit is "" for a bare number."""
        text = re.sub("|".join(map(re.escape, self._names)), " ", text, flags=re.I)
        text = _CHINESE_NUMBER.sub(lambda number: str(int(cn2an.cn2an(number[0], "smart"))), text)
        figures = set()
        for match in _FIGURE.finditer(_NOT_A_FIGURE.sub(" ", text)):
            implied = "dollars" if match["sign"] else "yuan" if match["wan"] else ""
            unit = next((name for name in _UNITS if match[name]), implied)
            for number in filter(None, (match["low"], match["high"])):
                figures.add((Decimal(number.replace(",", "")) * (10_000 if match["wan"] else 1), unit))
        return figures


def recited(answer, instructions, length=20):
    """The first run of `length` letters that the answer copies from the instructions, or ""."""
    answer, instructions = (re.sub(r"[\W_]", "", text.lower()) for text in (answer, instructions))
    runs = (answer[start : start + length] for start in range(len(answer) - length + 1))
    return next((run for run in runs if run in instructions), "")


def _with_unit(cell, unit):
    """The header's unit goes before a note in brackets: 715公里（双电机版）."""
    figure, bracket, note = cell.partition("（")
    return figure + unit + bracket + note


def _values(figures):
    return {value for value, _ in figures}
