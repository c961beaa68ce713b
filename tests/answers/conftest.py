import pytest

from tests.answers import shops
from tests.answers.harness import shop_of


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return shop_of(shops.HOME, tmp_path_factory)


@pytest.fixture(scope="session")
def hotel(tmp_path_factory):
    return shop_of(shops.HOTEL, tmp_path_factory)


@pytest.fixture(scope="session")
def software(tmp_path_factory):
    return shop_of(shops.SOFTWARE, tmp_path_factory)


@pytest.fixture(scope="session")
def clothes(tmp_path_factory):
    return shop_of(shops.CLOTHES, tmp_path_factory)


@pytest.fixture(scope="session")
def bakery(tmp_path_factory):
    return shop_of(shops.BAKERY, tmp_path_factory)


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    return shop_of(shops.MIXED, tmp_path_factory)


@pytest.fixture(scope="session")
def camping(tmp_path_factory):
    return shop_of(shops.CAMPING, tmp_path_factory)
