"""A small invented shop, for tests that need facts of their own."""

SHOP = {
    "products.csv": (
        "名称,品类,售价(元),重量(kg)\n云杉 T1,帐篷,1280,2.4\n云杉 T2,帐篷,1960,3.1\n暖石 B5,睡袋,450,1.2\n"
    ),
    "policy.md": (
        "# 售后政策\n\n## 退货\n签收后7天内可以无理由退货。\n\n## 保修\n帐篷的支架保修3年，面料保修1年。\n"
    ),
    "faq.csv": "问题,答案\n可以开发票吗？,可以，下单时填写抬头即可。\n",
    "bot.toml": 'name = "山野户外"\ncontact = "400-000-0123"\n',
}
PRICE_QUESTION = "云杉 T1 多少钱？"
PRICE = "云杉 T1 售价1280元。"
INVENTED_PRICE = "云杉 T1 售价999元。"


def texts(events):
    return [event.text for event in events if event.kind == "text"]


def tools_run(reply):
    return [step.tool for step in reply.steps]
