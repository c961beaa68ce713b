"""Plans the lookups for a question, and words the answer from what they found."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.conversation import Conversation
from bot.events import Status
from bot.knowledge import Knowledge
from bot.passages import DocumentReader
from bot.planning.records import COMPANY_INFO, PRODUCT_LOOKUP, Answer, Finding, Lookup, Plan
from bot.products import Products
from bot.text.normalise import has_han
from bot.wording import Wording


class Planner:
    def __init__(
        self, knowledge: Knowledge, products: Products, reader: DocumentReader, wording: Wording
    ) -> None:
        self._products = products
        self._reader = reader

    def plan(self, question: str, conversation: Conversation) -> Plan:
        tool = PRODUCT_LOOKUP if self._products.lookup(question).sources else COMPANY_INFO
        return Plan(question, "zh" if has_han(question) else "en", (Lookup(tool, question, "查资料"),))

    def advance(self, plan: Plan, findings: Sequence[Finding]) -> list[Lookup] | Answer:
        lookup = plan.lookups[0]
        found = {(finding.tool, finding.input): finding.evidence for finding in findings}
        evidence = found.get((lookup.tool, lookup.input))
        if evidence is None:
            return [lookup]
        if lookup.tool == PRODUCT_LOOKUP:
            return Answer("\n".join(source.text for source in evidence.sources), sources=evidence.sources)
        excerpt = self._reader.extract(plan.question, evidence.sources)
        if excerpt is None:
            return Answer("抱歉，资料里没有找到。", "no_answer")
        return Answer(excerpt.text, sources=tuple(excerpt.sources))

    def focus_after(self, plan: Plan, answer: str, status: Status) -> Mapping[str, Any]:
        return {}
