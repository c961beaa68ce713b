"""Runs the planner as the offline agent does, without LangChain."""

import json
from dataclasses import dataclass
from pathlib import Path

from bot.answers import (
    CALCULATOR,
    COMPANY_INFO,
    PRODUCT_LOOKUP,
    PRODUCT_TABLE,
    Answer,
    Finding,
    Plan,
    Planner,
)
from bot.conversation import Conversation, Exchange
from bot.documents import DocumentReader
from bot.knowledge import open_knowledge
from bot.tables import Products
from bot.tables.calculator import calculate
from bot.wording import Wording

MOST_ROUNDS = 4


@dataclass(frozen=True)
class Turn:
    plan: Plan
    findings: list[Finding]
    answer: Answer


class Shop:
    def __init__(self, folder: Path, home: Path):
        self.knowledge = open_knowledge(folder, home)
        self.products = Products(self.knowledge)
        reader = DocumentReader(self.knowledge)
        self.planner = Planner(self.knowledge, self.products, reader, Wording(folder))
        self.tools = {
            PRODUCT_LOOKUP: self.products.lookup,
            PRODUCT_TABLE: self.products.query,
            COMPANY_INFO: reader.retrieve,
            CALCULATOR: calculate,
        }

    def talk(self, *questions: str) -> list[Turn]:
        conversation, turns = Conversation(), []
        for question in questions:
            turns.append(self.turn(question, conversation))
            answer = turns[-1].answer
            stored = json.loads(json.dumps(answer.focus))
            conversation = conversation.followed_by(
                Exchange(question, answer.text, answer.status, focus=stored)
            )
        return turns

    def ask(self, *questions: str) -> Answer:
        """The answer to the last of the questions."""
        return self.talk(*questions)[-1].answer

    def turn(self, question: str, conversation: Conversation) -> Turn:
        plan, findings = self.planner.plan(question, conversation), []
        step = list(plan.lookups)
        for _ in range(MOST_ROUNDS):
            findings += [Finding(it.tool, it.input, self.tools[it.tool](it.input)) for it in step]
            step = self.planner.advance(plan, findings)
            if isinstance(step, Answer):
                return Turn(plan, findings, step)
        raise AssertionError(f"No answer to {question!r} after {MOST_ROUNDS} rounds")


def shop_of(files: dict[str, str], tmp_path_factory) -> Shop:
    folder = tmp_path_factory.mktemp("company")
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return Shop(folder, tmp_path_factory.mktemp("home"))
