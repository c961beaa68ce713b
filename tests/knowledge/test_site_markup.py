import random

import pytest

from bot.knowledge import open_knowledge
from bot.knowledge.formats.site_markup import front_matter, plain_markdown

PAGE = """---
# for the sidebar
title: "Returns"
tags:
  - help
---

import { Callout,
  Steps } from 'nextra/components'
export const meta = {
  hidden: true,
}

[[toc]]

## Sending it back {#back}

<Callout type="warning" style={{ color: "red" }}>
**Note**: keep the receipt.
</Callout>

> [!TIP]
> Ask [our team]({{ site.support }}) or [write](mailto:help@shop.example).

::: tip Postage
We pay it. {/* check this */}
:::

<Card title="Label" href="https://shop.example/label" />

Write <Your Name> on it, and `<Box/>` too. ![The box](https://shop.example/box.png)
"""


@pytest.fixture
def passages(make_folder, tmp_path):
    return lambda name, text: open_knowledge(make_folder({name: text}), tmp_path).passages_of(name)


def test_only_what_the_site_would_show_is_read(passages):
    (passage,) = passages("returns.mdx", PAGE)
    assert passage.title == "Returns > Sending it back"
    text = " ".join(passage.text.split())
    assert text.startswith("Note: keep the receipt. Ask our team or write ( help@shop.example ). Postage")
    assert "We pay it. Label ( https://shop.example/label )" in text
    assert text.endswith("and <Box/> too. The box ( https://shop.example/box.png )")


def test_bold_steps_stay_with_their_lead_in(passages):
    (entry,) = passages(
        "a.md", "## 可以月结吗？\n步骤如下：\n\n1. **申请**\n\n   填写资料。\n\n2. **审核**\n\n   两天。"
    )
    assert dict(entry.fields)["answer"] == "步骤如下：\n1. 申请\n填写资料。\n2. 审核\n两天。"


def test_prose_that_resembles_markup_is_kept():
    prose = "import duties are paid from abroad.\nexport is free. 满{2}件 <5kg 或 >A4 [1] 12:30"
    assert plain_markdown(prose) == prose


def test_cleaning_never_adds_text():
    pieces = [*"<>/{}#%[]!:`\n \"'=a", "<Tab", "</Tab>", "import ", "---\n", "title", "```"]
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=40))
        assert len(plain_markdown(front_matter(text)[1])) <= len(text)
