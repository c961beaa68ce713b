"""What SQLite and PostgreSQL have in common: transactions, and failures as one clear line."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, Row
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from bot.errors import StoreError

T = TypeVar("T")
Work = Callable[[Connection], T]


class Database(ABC):
    name: str
    """How messages refer to it. It holds no password."""
    engine: Engine

    @abstractmethod
    def exists(self) -> bool:
        """Whether a log was ever created here. It creates nothing and leaves no connection open."""

    @abstractmethod
    def prepare(self) -> None:
        """Create or upgrade the tables. Other processes may be doing the same."""

    @abstractmethod
    def erase_deleted(self) -> None:
        """Remove what deleted rows left behind, as far as the database allows."""

    @abstractmethod
    def explain(self, error: BaseException) -> str:
        """The cause of a failure and its remedy."""

    def rows(self, query: Executable) -> Sequence[Row[Any]]:
        return self._run("read", lambda connection: connection.execute(query).all(), self.engine.connect)

    def values(self, query: Executable, **parameters: object) -> Sequence[Any]:
        """The first column of each row."""

        def read(connection: Connection) -> Sequence[Any]:
            return connection.scalars(query, parameters).all()

        return self._run("read", read, self.engine.connect)

    def change(self, statement: Executable) -> int:
        """Run an update or a deletion, and count the rows that it changed."""
        return self.write(lambda connection: connection.execute(statement).rowcount)

    def write(self, work: Work[T]) -> T:
        """Run `work` as one transaction. It must be safe to repeat."""
        return self._run("write to", work, self.engine.begin)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            # Not chained, since a driver's own message may quote a password or a customer.
            raise self.failure(action, self.explain(cause)) from None

    def failure(self, action: str, explanation: str) -> StoreError:
        return StoreError(f"Cannot {action} the conversation log {self.name}: {explanation}")

    def _run(self, action: str, work: Work[T], begin: Callable[[], AbstractContextManager[Connection]]) -> T:
        with self.reporting(action):
            try:
                with begin() as connection:
                    return work(connection)
            except DBAPIError as error:
                if not error.connection_invalidated:
                    raise
            # The server was restarted. Trying again costs less than a ping before every use.
            with begin() as connection:
                return work(connection)
