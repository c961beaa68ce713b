"""The default agent: a prompt template and a regex parser driving an `LLMSingleActionAgent`."""

from typing import Any

from langchain_classic.agents import LLMSingleActionAgent
from langchain_classic.chains import LLMChain
from langchain_core.callbacks import Callbacks
from langchain_core.messages import HumanMessage

from bot.agents.model_agent import ModelAgent
from bot.agents.parser import ReActOutputParser, answer_so_far
from bot.agents.prompt import ReActPromptTemplate
from bot.agents.resources import Resources
from bot.models.guarded import GuardedModel

STOP_WORDS = ["\nObservation:", "\nObservation："]


class ReActChain(LLMChain):  # type: ignore[misc]
    """Goes straight from the prompt to the model when there are no callbacks to tell."""

    llm: GuardedModel

    async def arun(self, *args: Any, callbacks: Callbacks = None, **kwargs: Any) -> Any:
        if callbacks is not None:
            return await super().arun(*args, callbacks=callbacks, **kwargs)
        reply = await self.llm.complete([HumanMessage(self.prompt.format(**kwargs))], kwargs["stop"])
        return reply.content


def build(resources: Resources, model: GuardedModel) -> ModelAgent:
    agent = LLMSingleActionAgent(
        llm_chain=ReActChain(llm=model, prompt=ReActPromptTemplate(resources=resources)),
        output_parser=ReActOutputParser(),
        stop=STOP_WORDS,
    )
    return ModelAgent("react", agent, read_draft=answer_so_far)
