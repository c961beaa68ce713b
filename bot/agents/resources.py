"""Everything that agents are built from, for one snapshot of the company's folder."""

from collections.abc import Sequence
from functools import cached_property

from langchain_core.tools import BaseTool

from bot.answers import Planner
from bot.documents import DocumentReader
from bot.evidence import Source
from bot.knowledge import Knowledge
from bot.language.normalise import shorten, squash
from bot.settings import Settings
from bot.tables import Products
from bot.tools.builtin import builtin_tools
from bot.tools.toolbox import Toolbox
from bot.wording import Wording

_COLUMN_LIST_LIMIT = 240


class Resources:
    def __init__(self, knowledge: Knowledge, settings: Settings, added_tools: Sequence[BaseTool]) -> None:
        self.knowledge = knowledge
        self.settings = settings
        # Prompts keep the folder's language whoever asks, so that their start never changes.
        self.language = knowledge.language
        self.wording = Wording(knowledge.folder)
        self.products = Products(knowledge, self.wording)
        self.reader = DocumentReader(knowledge)
        self.planner = Planner(knowledge, self.products, self.reader, self.wording)
        builtin = builtin_tools(self.products, self.reader, self.wording, self.language)
        self.toolbox = Toolbox(builtin, added_tools, self.wording, self.language)
        self.tool_list = self.toolbox.describe()

    def say(self, key: str, /, **values: object) -> str:
        """Words meant for the model."""
        return self.wording.say(self.language, key, **values)

    @cached_property
    def rules(self) -> str:
        """What every model agent is told first."""
        rules = self.say("rules", company=self.knowledge.profile.name or self.say("agent.company"))
        columns = ", ".join(column.name for column in self.knowledge.catalog.columns)
        if not columns:
            return rules
        return f"{rules}\n{self.say('agent.columns', columns=shorten(columns, _COLUMN_LIST_LIMIT))}"

    @cached_property
    def standing_evidence(self) -> list[Source]:
        """What the bot may say without looking it up."""
        profile = self.knowledge.profile
        texts = {
            "contact": profile.contact,
            "name": profile.name,
            "greeting": "\n".join(profile.greeting.values()),
        }
        return [Source("bot.toml", key, text) for key, text in texts.items() if text]

    @cached_property
    def instructions(self) -> str:
        """The prompts' own words, squashed, to tell when a model recites them."""
        _, _, rules = self.rules.partition("\n")  # The first line introduces the bot, as an answer may.
        templates = [self.wording.template(self.language, name) for name in ("react", "tool_calling")]
        return squash("".join([rules, self.tool_list, *templates]))

    @cached_property
    def internal_names(self) -> list[str]:
        """Words of the format, and tool ids that are no ordinary word: none has a place in an answer."""
        return [
            "Observation",
            "Final Answer",
            *(tool.name for tool in self.toolbox.tools if "_" in tool.name),
        ]
