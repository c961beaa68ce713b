"""The tools over the company's folder, and the calculator."""

import asyncio
from collections.abc import Callable

from langchain_core.tools import BaseTool, StructuredTool

from bot.answers import CALCULATOR, COMPANY_INFO, PRODUCT_LOOKUP, PRODUCT_TABLE
from bot.documents import DocumentReader
from bot.evidence import Evidence
from bot.language.normalise import Language
from bot.tables import Products
from bot.tables.calculator import calculate
from bot.wording import Wording


def builtin_tools(
    products: Products, reader: DocumentReader, wording: Wording, language: Language
) -> list[BaseTool]:
    def tool(name: str, argument: str, function: Callable[[str], Evidence]) -> BaseTool:
        # Async though it seldom waits: LangChain would send a plain function through a thread pool.
        async def run(**arguments: str) -> Evidence:
            if name == COMPANY_INFO and reader.uses_embeddings:
                return await asyncio.to_thread(function, arguments[argument])
            return function(arguments[argument])

        return StructuredTool(
            name=name,
            description=wording.say(language, f"tools.descriptions.{name}"),
            args_schema={
                "type": "object",
                "properties": {argument: {"type": "string"}},
                "required": [argument],
            },
            coroutine=run,
            metadata={
                "label": wording.say("zh", f"tools.labels.{name}"),
                "takes_json": name == PRODUCT_TABLE,
            },
        )

    return [
        tool(PRODUCT_LOOKUP, "name", products.lookup),
        tool(COMPANY_INFO, "query", reader.retrieve),
        tool(PRODUCT_TABLE, "query", products.query),
        tool(CALCULATOR, "expression", calculate),
    ]
