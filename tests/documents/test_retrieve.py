import pytest

from bot.language.sentences import sentences

GUIDE = {
    "指南.md": """# 指南
## 退货
签收后7天内可无理由退货。
## 保修
整机保修两年。
## 门店
门店在上海市梧桐路12号。""",
}


@pytest.mark.parametrize(
    ("question", "section"),
    [("买回来不喜欢咋办", "退货"), ("用了半年就罢工了", "保修"), ("where can I find you", "门店")],
)
def test_a_paraphrase_finds_its_passage_first(make_reader, question, section):
    assert make_reader(GUIDE).retrieve(question).sources[0].location == section


@pytest.mark.parametrize("question", ["红烧肉怎么做", "write me a poem", "你好", ""])
def test_an_unrelated_question_gets_nothing(make_reader, question):
    assert make_reader(GUIDE).retrieve(question).sources == ()


def test_a_folder_without_documents_gives_nothing(make_reader):
    assert make_reader({"商品.csv": "名称,价格\n台灯,99\n风扇,199\n"}).retrieve("怎么退货").sources == ()


def test_long_passages_are_trimmed_to_whole_sentences_within_the_budget(make_reader):
    padding = "".join(f"第{number}号展柜陈列着各地的民间器物。" for number in range(1, 25))
    texts = {f"{name}.md": f"{padding}{name}馆的寄存柜每次收费5元。{padding}" for name in "东南西北中"}
    sources = make_reader(texts).retrieve("寄存柜怎么收费").sources
    assert len(sources) > 1
    assert sum(len(source.text) for source in sources) <= 2000
    for source in sources:
        assert "寄存柜每次收费5元。" in source.text
        assert set(sentences(source.text)) <= set(sentences(texts[source.file]))
