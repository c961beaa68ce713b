"""A turn as chat messages, for the agents that use native function calling."""

from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.exceptions import OutputParserException
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.tool import tool_call

from bot.agents.feedback import Feedback
from bot.agents.parser import ReActOutputParser
from bot.agents.quoting import defuse, recent_exchanges
from bot.agents.resources import Resources
from bot.agents.scratchpad import MODEL_TEXT_LIMIT, observations
from bot.agents.tool_runner import Steps
from bot.agents.turn import Turn
from bot.language.normalise import shorten
from bot.tools.arguments import named_arguments


def opening_messages(resources: Resources, turn: Turn) -> list[BaseMessage]:
    messages: list[BaseMessage] = [SystemMessage(resources.say("tool_calling", rules=resources.rules))]
    for exchange in recent_exchanges(turn.conversation):
        messages += [HumanMessage(defuse(exchange.question)), AIMessage(defuse(exchange.answer))]
    language = resources.say(f"agent.answer_in.{turn.plan.language}")
    return [*messages, HumanMessage(f"{defuse(turn.plan.question)} {language}")]


def step_messages(resources: Resources, steps: Steps) -> list[BaseMessage]:
    """LangChain's own formatter drops the steps that the model did not ask for: lookups and rejections."""
    messages: list[BaseMessage] = []
    for number, ((action, _), observation) in enumerate(zip(steps, observations(steps), strict=True)):
        if isinstance(action, Feedback):
            draft = [AIMessage(shorten(action.log, MODEL_TEXT_LIMIT))] if action.log.strip() else []
            messages += [*draft, HumanMessage(observation)]
            continue
        tool = resources.toolbox.find(action.tool)
        arguments = named_arguments(tool, action.tool_input) if tool else {}
        call = tool_call(name=tool.name if tool else action.tool, args=arguments, id=f"step_{number}")
        messages += [AIMessage("", tool_calls=[call]), ToolMessage(observation, tool_call_id=call["id"])]
    return messages


def read_text(text: str) -> AgentAction | AgentFinish:
    """Even with function calling, models write think blocks, labels and tool calls as text."""
    return ReActOutputParser().parse(text)


def prose_so_far(text: str) -> str:
    try:
        step = read_text(text)
    except OutputParserException:
        return ""
    return str(step.return_values["output"]) if isinstance(step, AgentFinish) else ""


def requested_actions(message: AIMessage) -> list[AgentAction]:
    thought = f"Thought: {message.text}" if message.text.strip() else ""
    return [AgentAction(call["name"], call["args"], thought) for call in message.tool_calls]
