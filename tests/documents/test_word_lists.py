from bot.wording import word_lists


def concepts(language):
    return [
        (section, name) for section, groups in word_lists("synonyms", language).items() for name in groups
    ]


def test_every_concept_is_listed_once_in_each_language():
    assert sorted(concepts("zh")) == sorted(concepts("en"))
    assert len({name for _, name in concepts("en")}) == len(concepts("en"))


def test_relations_name_only_listed_concepts():
    relations = dict(word_lists("relations", "en"))
    named = {name for listed in ("attributes", "backdrop") for name in relations.pop(listed).split()}
    for table in relations.values():
        named.update(table, " ".join(table.values()).split())
    named.update(name for classes in word_lists("members", "zh").values() for name in classes)
    assert named <= {name for _, name in concepts("en")}
