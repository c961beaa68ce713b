"""Steps that run no tool: they put a message in front of the model as an Observation."""

from langchain_core.agents import AgentAction

ANSWER_CHECK = "answer_check"
FORMAT_CHECK = "format_check"
REPEAT_CHECK = "repeat_check"
PLANNER = "planner"
CRITIC = "critic"


class Feedback(AgentAction):
    """`tool` names who objects, and `log` is the model's text that it objects to."""

    message: str = ""

    def __init__(self, sender: str, message: str, log: str = "") -> None:
        super().__init__(sender, "", log, message=message)


class PlannedAction(AgentAction):
    """A lookup that code chose, not a model. Its `log` is the bare thought."""

    def __init__(self, tool: str, tool_input: str, thought: str) -> None:
        super().__init__(tool, tool_input, thought)
