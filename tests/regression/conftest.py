from tests.regression.shop import bot, shop

__all__ = ["bot", "shop"]
