"""Units: their spellings, what they measure, and conversion between them."""

from decimal import Decimal
from functools import cache

# dimension -> canonical unit -> (size in the dimension's base unit, other spellings).
# A unit without a size converts to no other.
_UNITS: dict[str, dict[str, tuple[str, str]]] = {
    "money": {
        "CNY": ("", "元|块|块钱|圆|人民币|元人民币|yuan|chinese yuan|rmb|¥"),
        "USD": ("", "美元|美金|dollar|dollars|us dollars|$|us$"),
        "EUR": ("", "欧元|euro|euros|€"),
        "GBP": ("", "英镑|£"),
        "JPY": ("", "日元|yen"),
        "HKD": ("", "港元|港币|hk$"),
        "TWD": ("", "新台币|台币|nt$"),
    },
    "length": {
        "mm": ("0.001", "毫米|millimeter|millimeters|millimetre|millimetres"),
        "cm": ("0.01", "厘米|公分|centimeter|centimeters|centimetre|centimetres"),
        "m": ("1", "米|公尺|meter|meters|metre|metres"),
        "km": ("1000", "公里|千米|kms|kilometer|kilometers|kilometre|kilometres"),
        "inch": ("0.0254", "英寸|寸|吋|inches"),
        "ft": ("0.3048", "英尺|foot|feet"),
        "mi": ("1609.344", "英里|mile|miles"),
    },
    "weight": {
        "mg": ("0.000001", "毫克"),
        "g": ("0.001", "克|gram|grams"),
        "斤": ("0.5", "市斤|jin"),
        "kg": ("1", "千克|公斤|kgs|kilo|kilos|kilogram|kilograms"),
        "t": ("1000", "吨|ton|tons|tonne|tonnes"),
        "oz": ("0.028349523125", "盎司|ounce|ounces"),
        "lb": ("0.45359237", "磅|lbs|pound|pounds"),
    },
    "area": {
        "m²": ("1", "平|平米|平方|平方米|㎡|m2|sqm|sq m|square meter|square meters|square metres"),
        "ft²": ("0.09290304", "平方英尺|sqft|sq ft|square feet"),
        "km²": ("1000000", "平方公里|平方千米"),
        "亩": ("", ""),
    },
    "volume": {
        "mL": ("0.001", "毫升|cc|milliliter|milliliters|millilitre|millilitres"),
        "L": ("1", "升|公升|liter|liters|litre|litres"),
        "m³": ("1000", "立方|立方米|m3|cubic meters|cubic metres"),
        "gal": ("", "加仑|gallon|gallons"),
    },
    "duration": {
        "ms": ("0.001", "毫秒"),
        "s": ("1", "秒|秒钟|sec|secs|second|seconds"),
        "min": ("60", "分钟|mins|minute|minutes"),
        "h": ("3600", "小时|个小时|钟头|个钟头|hr|hrs|hour|hours"),
        "day": ("86400", "天|日|个自然日|自然日|days|calendar days"),
        "workday": ("", "工作日|个工作日|workdays|working day|working days|business day|business days"),
        "week": ("604800", "周|星期|个星期|礼拜|个礼拜|weeks"),
        "month": ("2592000", "月|个月|months|monthly payments|equal monthly payments|monthly installments"),
        "year": ("31536000", "年|周年|yr|yrs|years"),
    },
    "power": {
        "W": ("1", "瓦|watt|watts"),
        "kW": ("1000", "千瓦|kilowatt|kilowatts"),
        "hp": ("", "马力|匹马力|horsepower"),
        "匹": ("", ""),
    },
    "energy": {
        "Wh": ("1", "瓦时"),
        "kWh": ("1000", "千瓦时|度电|kw·h"),
        "kcal": ("", "千卡|大卡|卡路里|calories"),
        "kJ": ("", "千焦"),
    },
    "charge": {"mAh": ("1", "毫安|毫安时"), "Ah": ("1000", "安时")},
    "voltage": {"V": ("1", "伏|伏特|volt|volts")},
    "current": {"A": ("1", "安培|amp|amps")},
    "frequency": {
        "Hz": ("1", "赫兹"),
        "kHz": ("1000", ""),
        "MHz": ("1000000", ""),
        "GHz": ("1000000000", ""),
        "rpm": ("", "转|转/分|转/分钟"),
    },
    "speed": {
        "km/h": (
            "1",
            "公里/小时|公里/时|千米/小时|千米/时|公里每小时|kph|kmh|km per hour|kilometers per hour",
        ),
        "mph": ("1.609344", "英里/小时|英里每小时|miles per hour|miles an hour"),
    },
    "flow": {"m³/h": ("1000", "m3/h|立方米/小时|立方米每小时"), "L/min": ("60", "升/分钟")},
    "data": {"MB": ("1", ""), "GB": ("1024", ""), "TB": ("1048576", "")},
    "bandwidth": {"Mbps": ("1", "兆"), "Gbps": ("1000", "")},
    "pressure": {
        "Pa": ("1", "帕"),
        "kPa": ("1000", "千帕"),
        "bar": ("100000", ""),
        "MPa": ("1000000", "兆帕"),
    },
    "torque": {"N·m": ("1", "牛米|牛·米")},
    "noise": {"dB": ("1", "分贝|dba|decibel|decibels")},
    "brightness": {"lm": ("", "流明|lumens"), "nit": ("", "尼特|nits")},
    "temperature": {"°C": ("", "℃|摄氏度|degrees celsius"), "°F": ("", "℉|华氏度"), "度": ("", "°|degrees")},
    "ratio": {"%": ("1", "percent|per cent|个百分点"), "‰": ("0.1", "")},
    "discount": {"折": ("", "")},
    "multiple": {"倍": ("", "")},
    "age": {"岁": ("", "周岁|years old|year-old|year-olds")},
    "points": {"积分": ("", "个积分|point|points"), "分": ("", "")},
    "label": {"号": ("", ""), "楼": ("", ""), "级": ("", ""), "星": ("", "星级"), "码": ("", "")},
    "count": {
        "人": ("", "个人|people|person|persons|guests"),
        "座": ("", "个座位|seat|seats|seater"),
        "次": ("", "times"),
        "期": ("", "installments|instalments"),
        "晚": ("", "night|nights"),
        "课时": ("", "个课时|节课|lesson|lessons"),
    },
}
_MEASURE_WORDS = (
    "个台件辆款种只条张套份位名家间层盒瓶包袋箱罐杯片粒支双本节门项把部颗枚页档挡口卷桶笔"
    "饼碗束盆幅册扇盏匣坛筐捆"
)
# As single letters, these are units only in this case: 5g and 4s are figures, 5G and 4S are names.
_EXACT_CASE = frozenset("gstmA")


def canonical_unit(word: str) -> str | None:
    """`公里`, `KM` and `kilometres` give `km`. None if the word is no unit."""
    word = word.strip()
    unit = spellings().get(word.lower())
    if unit in _EXACT_CASE and word.isascii() and len(word) == 1 and word != unit:
        return None
    return unit


def dimension(unit: str) -> str:
    """What a canonical unit measures, such as `money`, `length` or `count`. Empty if it is no unit."""
    return _measures().get(unit, ("", None))[0]


def convert(value: Decimal, from_unit: str, to_unit: str) -> Decimal | None:
    """None if there is no fixed rate, as between currencies. A month is 30 days or a twelfth of a year."""
    if from_unit == to_unit:
        return value
    if {from_unit, to_unit} == {"year", "month"}:
        return value * 12 if from_unit == "year" else value / 12
    from_dimension, from_size = _measures().get(from_unit, ("", None))
    to_dimension, to_size = _measures().get(to_unit, ("", None))
    if from_dimension != to_dimension or from_size is None or to_size is None:
        return None
    return value * from_size / to_size


@cache
def spellings() -> dict[str, str]:
    """Every spelling, in lower case, with its canonical unit."""
    table = {word: word for word in _MEASURE_WORDS}
    for units in _UNITS.values():
        for unit, (_, others) in units.items():
            table.update({word.lower(): unit for word in (unit, *others.split("|")) if word})
    return table


@cache
def _measures() -> dict[str, tuple[str, Decimal | None]]:
    table: dict[str, tuple[str, Decimal | None]] = dict.fromkeys(_MEASURE_WORDS, ("count", None))
    for name, units in _UNITS.items():
        table.update({unit: (name, Decimal(size) if size else None) for unit, (size, _) in units.items()})
    return table
