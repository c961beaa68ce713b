"""The figure check: plain code that holds an answer's figures against the evidence.

Start at `check`. It works in two stages.

Reading. The answer, the questions and the evidence are read into `FigureMention`s: a figure with its product
and the words around it. `reading` does this, using `layout`, `sentence`, `products`, `subjects` and `weekdays`.
A mention in the answer is called a claim, and one in the evidence (see `facts`) a fact.

Judging. `judging` tries each claim on these grounds, in order:

- `support`: a fact has the same value (`values`), product and label (`labels`, `rivals`)
- `calculations`: the calculator gave it, from sound operands
- `customer`: it repeats or denies the customer's own figure
- `counts`: it is the length of a list
- `arithmetic`: it is a simple sum, done right

`cue("name")` matches the phrases of that name in `prompts/words/grounding.toml`.
"""

from bot.check.check import Verdict, check_answer

__all__ = ["Verdict", "check_answer"]
