from tests.answers.conftest import clothes, home, hotel, software

__all__ = ["clothes", "home", "hotel", "software"]
