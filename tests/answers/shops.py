"""Small folders in several trades, each with its own kind of names and columns."""

HOME = {
    "价目表.csv": """名称,品类,售价(元),功率(W),适用面积(㎡),净重(kg),颜色,库存,卖点
晨风 A1,空气净化器,800,40,20-30,4.5,白色,现货,带睡眠模式
晨风 A1 Pro,空气净化器,1400,55,30-50,7,白色/深灰,现货,甲醛数显
晨风 A2,空气净化器,2300,70,50-80,,深灰,缺货,双风道
谷香 R3,电饭煲,260,600,,2.8,米白,现货,适合1-3人
谷香 R5,电饭煲,480-520,860,,3.3,米白/墨绿,现货,适合3-5人，不锈钢内胆
""",
    "售后.md": """# 售后
## 保修
整机保修2年。
## 滤芯
净化器滤芯每个129元。
## 运费
订单满199元包邮，否则运费12元。
## 团购折扣
一次购买10台及以上打9折，30台及以上打8折。
## 联系我们
客服热线：400-000-1234。
""",
    "常见问题.csv": "问题,答案\n可以开发票吗？,可以，发货后开具电子发票。\n",
}

HOTEL = {
    "房型.csv": """房型,面积(㎡),可住人数,平日价(元/晚),周末价(元/晚),含早餐,设施
标准大床房,28,2,360,420,否,淋浴、书桌
豪华海景大床房,42,2,680,820,是,浴缸、阳台
豪华海景双床房,45,3,720,860,是,浴缸、阳台
亲子主题房,48,4,790,950,是,滑梯、帐篷
""",
    "须知.md": "# 须知\n## 早餐\n早餐7:00开始供应，不含早的房型每位58元。\n## 加床\n加床每晚150元。\n",
    "bot.toml": 'name = "望海楼"\ncontact = "0898-0000-1111"\ngreeting = "欢迎来到望海楼！"\n'
    'synonyms = [["亲子", "遛娃"]]\n[aliases]\n"标准大床房" = ["经济房"]\n',
}

BAKERY = {
    "菜单.csv": """名称,分类,规格,售价(元),适合人数,配料,保质期,提前预订
栗子蛋糕 6寸,蛋糕,6寸,150,3-4人,栗子、奶油,2天,1天
栗子蛋糕 8寸,蛋糕,8寸,210,6-8人,栗子、奶油,2天,1天
祝寿蛋糕,蛋糕,12寸,400,15人以上,水果、淡奶油,1天,2天
肉松小贝,点心,4只/盒,20,,肉松、海苔,3天,现做
海盐卷,点心,90g,12,,肉松、海盐,2天,现做
""",
    "须知.md": "# 须知\n## 地址\n门店在青禾路8号。\n## 配送\n小贝和海盐卷可以快递。\n"
    "## 色卡\n奶油的颜色可以免费看色卡。\n",
}

MIXED = {
    "护肤.csv": """名称,品类,日常价,会员价,适用肤质,主要成分
蜂蜜面霜,面霜,100元,90元,干皮,蜂蜡、甘油
芦荟凝胶,凝胶,60元,55元,油皮,芦荟、甘油
燕麦面膜,面膜,40元,35元,干皮,燕麦
""",
    "仪器.csv": "名称,品类,含税单价\nKT-100,美容仪,300元\nKT-8200,美容仪,900元\nKT-900,美容仪,\n",
    "用法.md": "# 用法\n## 顺序\n洗脸后涂面霜，睡前敷面膜。\n",
    "服务.md": "# 服务\n## 小样\n每单送两份小样。\n## 会员\n绑定手机号即可办理会员。\n",
}

CAMPING = {
    "gear.csv": "Name,Aisle,Price\nKestrel,Tents,$189\nRambler,Backpacks,$67\nLonghaul,Backpacks,$219\n",
    "help.md": "# Help\n## Warranty\nBackpacks are covered for 5 years.\n## Hire\nTents cost $20 a night.\n",
}

SOFTWARE = {
    "plans.csv": """Plan,Monthly price,Annual price,Users,Storage,API access,Features
Starter,$12,$120,5,50 GB,No,"Boards, calendar view"
Team,$39,$390,20,500 GB,Yes,"Boards, Gantt charts"
Team Plus,$69,$690,50,1 TB,Yes,"Gantt charts, audit log"
""",
    "billing.md": "# Billing\n## Refunds\nAnnual plans can be refunded within 30 days.\n"
    "## Extra storage\nExtra storage costs $5 a month.\n",
}

DINER = {
    "menu.csv": """Dish,Price,Allergens
Cheeseburger,$12.50,"Gluten, dairy"
Peanut Bowl,$13,"Peanuts, soy"
Fries,$3.50,
""",
}

CLOTHES = {
    "items.csv": """Item,Category,Price,Colours,Fabric,In stock
Ridge Merino Sweater,Knitwear,£85,Navy / Oatmeal,Wool,Yes
Harbour Cardigan,Knitwear,£110,Cream,Wool,No
Men's Linen Shirt,Shirts,£55,White,Linen,Yes
Women's Linen Shirt,Shirts,£52,White / Pink,Linen,Yes
Everyday Socks,Accessories,£9.99,Grey,Cotton,Yes
""",
}
