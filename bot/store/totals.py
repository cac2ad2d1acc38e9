"""Named numbers that all processes share: the counters behind `/metrics`, and how far a periodic job has come."""

from collections.abc import Mapping

from sqlalchemy import Engine, select

from bot.store import insert, write
from bot.store.tables import totals


class Totals:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, amounts: Mapping[str, float]) -> None:
        # In one order, so that two workers cannot each wait for the other's row.
        rows = insert(self._engine, totals).values([{"name": name, "value": amounts[name]} for name in sorted(amounts)])
        summed = rows.on_conflict_do_update(
            index_elements=["name"], set_={"value": totals.c.value + rows.excluded.value}
        )
        write(self._engine, summed)

    def set(self, name: str, value: float) -> None:
        row = insert(self._engine, totals).values(name=name, value=value)
        write(self._engine, row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))

    def all(self) -> dict[str, float]:
        with self._engine.connect() as connection:
            return {row.name: row.value for row in connection.execute(select(totals))}
