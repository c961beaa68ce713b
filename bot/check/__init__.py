"""The check: plain code that holds an answer's figures and claims against the evidence. Start at `check`.

Figures. The answer, the questions and the evidence are read into `FigureMention`s: a figure with its product
and the words around it (`reading`, using `layout`, `sentence`, `products`, `subjects` and `weekdays`).
`judging` then tries each figure of the answer on these grounds, in order:

- `support`: a fact of the evidence has the same value (`values`), product and label (`labels`, `rivals`)
- `calculations`: the calculator gave it, from sound operands
- `customer`: it repeats or denies the customer's own figure
- `dates`: it follows from a period and a day
- `counts`: it is the length of a list
- `arithmetic`: it is a simple sum, done right

Claims. `claims` ties each clause (`clauses`) to the sentence or cell that it is about (`statements`, `words`)
and compares the two (`deeds`, `grants`, `rules`, `cells`).

`vocabulary` finds the phrases of `prompts/words/grounding.toml` and `drafts.toml`.
"""

from bot.check.check import Doubt, Verdict, check_answer
from bot.check.customer import gives_figures

__all__ = ["Doubt", "Verdict", "check_answer", "gives_figures"]
