import asyncio
import json
import random
import re
from pathlib import Path

import pytest
from langchain_core.agents import AgentFinish
from langchain_core.exceptions import OutputParserException

from bot.agents.parser import ReActOutputParser, answer_so_far, thought_of
from tests.agents.model_outputs import ACTIONS, ANSWERS, LOOKALIKES, MALFORMED

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
PARSER = ReActOutputParser()


def cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def read(text):
    """The answer, the pair of tool and input, or None for a refusal."""
    try:
        step = PARSER.parse(text)
    except OutputParserException:
        return None
    return step.return_values["output"] if isinstance(step, AgentFinish) else (step.tool, step.tool_input)


@pytest.mark.parametrize("case", cases("parser.jsonl"), ids=lambda case: f"{case['id']}-{case['kind']}")
def test_labelled_cases(case):
    expect = case["expect"]
    expected = (expect["action"], expect["input"]) if "action" in expect else expect.get("final")
    assert read(case["output"]) == expected


@pytest.mark.parametrize(("output", "expected"), ACTIONS + ANSWERS)
def test_reads_each_models_notation(output, expected):
    assert read(output) == expected
    assert read(output.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize("answer", LOOKALIKES)
@pytest.mark.parametrize("label", ["", "Thought: 够了。\nFinal Answer: "])
def test_an_answer_keeps_lines_that_only_look_like_labels(label, answer):
    assert read(label + answer) == answer


@pytest.mark.parametrize("output", MALFORMED)
def test_a_malformed_step_goes_back_to_the_model(output):
    with pytest.raises(OutputParserException) as raised:
        PARSER.parse(output)
    assert raised.value.send_to_llm
    assert raised.value.observation.endswith(".")
    assert "Observation" not in raised.value.llm_output


def test_a_small_models_recorded_outputs_show_no_format_text():
    answers = [read(case["output"]) for case in cases("smollm2-outputs.jsonl")]
    answers = [answer for answer in answers if isinstance(answer, str)]
    assert len(answers) > 15
    assert not [answer for answer in answers if re.search("Thought:|Action|Question:|最终答案", answer)]


@pytest.mark.parametrize(
    "step",
    [
        "Thought: 查。\nAction: a\nAction Input: X1",
        'Action:\n```json\n{"action": "a", "action_input": "X1"}\n```',
        '<tool_call>{"name": "a", "arguments": {}}</tool_call>',
        "Thought: 够了。\nFinal Answer: 有货。",
    ],
)
@pytest.mark.parametrize("rest", ["", "\nObserv", "\nObservation: 99元", "\nAction: b\nAction Input: X2"])
def test_the_log_is_the_chosen_step_alone(step, rest):
    assert PARSER.parse(f"<think>嗯</think>\n{step}{rest}").log == step


@pytest.mark.parametrize(
    ("text", "thought"),
    [
        ("**Thought:** 先查。\nAction: a\nAction Input: b\nThought: 再查。", "先查。"),
        ("<think>嗯</think>先查。\nAction: a[b]", "先查。"),
        ("Question: 多少钱\n思考：够了。\n最终答案：有货。", "够了。"),
        ('Thought: 查。\n```json\n{"action": "a", "action_input": "b"}\n```', "查。"),
        ("Final Answer: 有货。", ""),
        ("有货。", ""),
    ],
)
def test_thought_of(text, thought):
    assert thought_of(text) == thought


def test_async_parsing_uses_no_thread():
    with pytest.raises(StopIteration) as finished:
        PARSER.aparse("Final Answer: 有货。").send(None)
    assert finished.value.value.return_values == {"output": "有货。"}
    assert asyncio.run(PARSER.ainvoke("Action: a[b]")).tool == "a"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Thought: 够了。\nFinal Answer: 有货。", "有货。"),
        ("够了。\nFinal Answer: [clarify] 哪一款？您", "[clarify] 哪一款？您"),
        ("Final Answer: It costs 1,999. ", "It costs 1,999. "),
        ("Final Answer: It is in stock. We", "It is in stock. We"),
        ("Final Answer: It is in stock. Tho", "It is in stock. "),
        ("Final Answer: 有货。\n问题：X2 呢？", "有货。\n"),
        ("Final Answer: 有货。\n问题：X2 呢？\n也有。", "有货。\n问题：X2 呢？\n也有。"),
        ("Action: None\nFinal Answer: 您好。", "您好。"),
        ("Thought: 够了。", ""),
        ("有货。", ""),
        ("<think>\nFinal Answer: 有货。", ""),
        ("先打草稿。\n可以这样写\nFinal Answer: 有货。", ""),
        ("Action: a\nAction Input: b\nFinal Answer: 有货。", ""),
        ("Thought: 嗯。\nObservation: 有货\nFinal Answer: 有货。", ""),
    ],
)
def test_answer_so_far(text, answer):
    assert answer_so_far(text) == answer


LABELS = [
    *[
        "Thought: ",
        "**Action:** ",
        "Action: ",
        "Action Input: ",
        "Observation: ",
        "Question: ",
        "Final Answer: ",
    ],
    *[
        "最终答案：",
        "思考：",
        "问题：",
        "操作：",
        "操作输入：",
        "参数：",
        "回答：",
        "观察：",
        "**Final Answer: ",
    ],
    *["### Thought\n", "【行动】", "<tool_call>", "<answer>", "</answer>", "<think>嗯</think>", "<think>"],
]
WORDS = [
    "有货。",
    "It is 23.19. ",
    "None",
    "lookup",
    "Finish",
    "Observ",
    "Action",
    "观",
    "99",
    "好",
    "a=",
    "x\\",
]
MARKS = [*"\n\n\n  ，\"'“”()[]{}<>*`-#:", "\n\n", "**", "\n```", "\n- ", "1. ", "<|im_end|>", '{"action": ']


def jumble(rng, most):
    return "".join(rng.choice(rng.choice([LABELS, WORDS, WORDS, MARKS])) for _ in range(rng.randint(1, most)))


def assert_streams_a_prefix(output):
    finished = read(output)
    for stop in range(len(output) + 1):
        shown = answer_so_far(output[:stop]).rstrip()
        assert not shown or (isinstance(finished, str) and finished.startswith(shown)), (output, stop)


def test_what_is_streamed_is_never_taken_back():
    labelled = [f"Thought: 够了。\nFinal Answer: {answer}" for answer in LOOKALIKES]
    written = [output for output, _ in ACTIONS + ANSWERS] + [case["output"] for case in cases("parser.jsonl")]
    for output in labelled + written + MALFORMED:
        assert_streams_a_prefix(output)


def test_what_is_streamed_from_a_jumble_is_never_taken_back():
    rng = random.Random(1)
    for _ in range(300):
        assert_streams_a_prefix(f"{jumble(rng, 2)}\nFinal Answer: {jumble(rng, 9)}")


def test_any_jumble_gives_a_step_or_a_refusal_and_no_format_text():
    rng = random.Random(2)
    answers = [step for _ in range(4000) if isinstance(step := read(jumble(rng, 12)), str)]
    assert len(answers) > 500
    leak = re.compile(r"^(Thought|Action|Action Input|Observation|Final Answer):|<think>|<tool_call>", re.M)
    assert not [answer for answer in answers if leak.search(answer)]


def test_a_thought_never_reaches_the_answer_however_the_labels_are_dressed():
    rng = random.Random(3)
    dress = ["{}: ", "{}：", "**{}:** ", "**{}**：", "### {}\n", "- {}: ", "{} 2: ", "【{}】", "> {}:\n"]
    for _ in range(500):
        style, gap = rng.choice(dress), rng.choice(["\n", "\n\n", "\r\n", "\n---\n"])
        before = [style.format(rng.choice(["Thought", "思考"])) + "SECRET"] * rng.randint(0, 2)
        answer = style.format(rng.choice(["Final Answer", "最终答案"])) + "有货。"
        after = [rng.choice(dress).format(rng.choice(["Thought", "Action", "Observation"])) + "SECRET"]
        assert read(gap.join([*before, answer, *after])) == "有货。"


def test_any_json_input_is_read_as_json_reads_it():
    rng = random.Random(4)

    def value(depth):
        scalars = [
            jumble(rng, 4).replace("<", ""),
            rng.randint(-999, 999),
            rng.randint(0, 999) / 8,
            True,
            None,
        ]
        if depth == 0 or rng.random() < 0.6:
            return rng.choice(scalars)
        return rng.choice([[value(depth - 1), value(depth - 1)], {"k": value(depth - 1)}, [], {}])

    for _ in range(500):
        arguments = {"first": value(3), "第二": value(3)}
        written = json.dumps(arguments, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 2]))
        assert read(f"Action: find\nAction Input: {written}") == ("find", arguments)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Action: a\nAction Input: " + '{"a":' * 5000 + "1" + "}" * 5000, None),
        ("Action: a(b=" + "[" * 20000 + "]" * 20000 + ")", None),
        ('Action: a\nAction Input: {"n": ' + "9" * 20000 + "}", ("a", {"n": "9" * 20000})),
        ("Action: None\n" * 3000 + "Final Answer: 好", "好"),
        ("Final Answer: " * 3000 + "好", "好"),
        ("<think>" * 5000, None),
    ],
    ids=["objects", "lists", "digits", "no-actions", "labels", "tags"],
)
def test_huge_and_deeply_nested_replies(output, expected):
    assert read(output) == expected
