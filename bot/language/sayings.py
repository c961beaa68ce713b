"""Words that only look like numerals or units."""

_WORDS_ENDING_BEFORE_ONE = tuple("统唯同每这那哪之任单逐另上进万专某")
_WORDS_ENDING_BEFORE_HALF = tuple("上下前后大多")
_SAYINGS = (
    "一度 一次性 一成不 一年四季 一日三餐 一日游 一支持 一条龙 一口价 一口气 一时 一家人 一家子 一部分 一片 "
    "一门心 一年到头 一天到晚 一年一度 一米阳光 二手 两口子 三包 三天两 十万火 半天"
)
# Each begins with a character that, alone, would be a unit.
_WORDS_LIKE_UNITS = (
    "平台 平均 平板 平时 平安 平衡 平日 升级 包邮 包含 包括 包装 包退 包换 支持 支付 本店 本身 本月 "
    "本次 本周 周末 周边 周围 周期 周到 日常 日期 日式 分别 分期 分之 分为 分成 米色 米白 米家 人工 "
    "人气 台式 度假 度过 转账 转让 转换 部分 部门 名称 名额 名字 位于 位置 条件 条款 年轻 年龄 年级 "
    "天然 天猫 天气 门店 门槛 套餐 家用 家庭 家电 只要 只有 只需 只能 只是 只支 双人 双门 节省 节能 "
    "节假 节日 节约 期间 期待 期限 款式 款项 折叠 个性 克服 级别 把它 把您 把你 成人 成年 成本 成为 "
    "成功 成都 成立 成员 成色 成交 饼干 幅度 "
)
_SAYING_STARTS = tuple(_SAYINGS.split())
_LIKE_UNITS = frozenset(_WORDS_LIKE_UNITS.split())


def is_saying(text: str, start: int, end: int) -> bool:
    """Whether the Chinese numeral at `start:end` is part of a word, as in 统一, 十分 and 一块儿."""
    numeral, following = text[start:end], text[end : end + 2]
    if numeral == "一" and text.endswith(_WORDS_ENDING_BEFORE_ONE, 0, start):
        return True
    if numeral == "半" and text.endswith(_WORDS_ENDING_BEFORE_HALF, 0, start):
        return True
    if len(numeral) == 1 and following.startswith("分"):
        return following != "分钟"
    if numeral == "一" and following.startswith("块"):
        return following[1:] not in tuple("钱一二三四五六七八九")
    return text.endswith(("双", "分之"), 0, start) or text.startswith(_SAYING_STARTS, start)


def is_word(text: str, start: int) -> bool:
    """Whether the one-character unit at `start` begins a word, as 平 does in 平台."""
    return text[start : start + 2] in _LIKE_UNITS
