"""A turn as chat messages, for the agents that use native function calling."""

from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.exceptions import OutputParserException
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from bot.agents.feedback import Feedback, FunctionCall, PlannedAction
from bot.agents.parser import ReActOutputParser
from bot.agents.quoting import defuse, quote, recent_exchanges
from bot.agents.resources import Resources
from bot.agents.scratchpad import MODEL_TEXT_LIMIT, lookup_text, observations
from bot.agents.tool_runner import Steps
from bot.agents.turn import Turn
from bot.language.normalise import shorten


def turn_messages(resources: Resources, turn: Turn, steps: Steps) -> list[BaseMessage]:
    """LangChain's own formatter drops the steps that the model did not ask for: lookups and rejections."""
    say = resources.say
    messages: list[BaseMessage] = [SystemMessage(say("tool_calling", rules=resources.rules))]
    for exchange in recent_exchanges(turn.conversation):
        messages += [HumanMessage(defuse(exchange.question)), AIMessage(defuse(exchange.answer))]
    observed = [(action, text) for (action, _), text in zip(steps, observations(steps, say), strict=True)]
    # Lookups go with the question. As calls, they would lack the reasoning that some servers insist on.
    lookups = [
        lookup_text(action, text, say) for action, text in observed if isinstance(action, PlannedAction)
    ]
    question = f"{quote(turn.plan.question)} {say(f'agent.answer_in.{turn.plan.language}')}"
    lines = [turn.today.text, f"Question: {question}", *([say("agent.guesses"), *lookups] if lookups else ())]
    messages.append(HumanMessage("\n".join(lines)))
    asking = None
    for action, observation in observed:
        if isinstance(action, FunctionCall):
            messages += [] if action.message is asking else [action.message]
            messages.append(ToolMessage(observation, tool_call_id=action.call_id))
            asking = action.message
        elif not isinstance(action, PlannedAction):  # Feedback, or a call that was written as text.
            draft = [AIMessage(shorten(action.log, MODEL_TEXT_LIMIT))] if action.log.strip() else []
            messages += [
                *draft,
                HumanMessage(
                    observation if isinstance(action, Feedback) else f"Observation: {defuse(observation)}"
                ),
            ]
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
    return [FunctionCall(message, call) for call in message.tool_calls]
