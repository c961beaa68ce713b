"""The default agent: a prompt template and a regex parser driving an `LLMSingleActionAgent`."""

from langchain_classic.agents import LLMSingleActionAgent
from langchain_classic.chains import LLMChain
from langchain_core.language_models import BaseChatModel

from bot.agents.kit import Kit
from bot.agents.parser import ReActOutputParser, answer_so_far
from bot.agents.prompt import ReActPromptTemplate
from bot.agents.style import Style

STOP_WORDS = ["\nObservation:", "\nObservation："]


def build(kit: Kit, model: BaseChatModel) -> Style:
    agent = LLMSingleActionAgent(
        llm_chain=LLMChain(llm=model, prompt=ReActPromptTemplate(kit=kit)),
        output_parser=ReActOutputParser(),
        stop=STOP_WORDS,
    )
    return Style("react", agent, read_draft=answer_so_far)
