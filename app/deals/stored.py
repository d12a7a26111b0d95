"""Deals as rows."""

from datetime import datetime
from string import ascii_lowercase

from sqlalchemy import Connection, RowMapping, exists, select, update

from app.db.database import upsert
from app.deals.recipes import CheckedDeal
from app.deals.tables import ENDLESS_PASSES, deals
from app.engine.deal import Deal
from app.engine.steps import Line, count_moves, format_line
from app.engine.variant import Variant
from app.engine.variants import VARIANTS


def store_deal(
    conn: Connection,
    checked: CheckedDeal,
    now: datetime,
    *,
    shelf: str | None = None,
    sealed_until: datetime | None = None,
) -> int:
    """The deal's id. A deal has one row, so help taken on it is known wherever it appears."""
    deal = checked.deal
    identity = {"cards": str(deal), "passes": deal.passes or ENDLESS_PASSES}
    conn.execute(
        upsert(conn, deals)
        .values(
            **identity,
            variant=deal.variant.name,
            level=checked.level,
            layout_key=_layout_key(deal),
            shelf=shelf,
            kindness=checked.kindness,
            winning_line=format_line(checked.winning_line),
            par_due_at=now,
            sealed_until=sealed_until,
            created_at=now,
        )
        .on_conflict_do_nothing()
    )
    deal_id: int = conn.execute(select(deals.c.id).filter_by(**identity)).scalar_one()
    if checked.par_line:
        store_par(conn, deal_id, checked.par_line)
    return deal_id


def store_par(conn: Connection, deal_id: int, par_line: Line) -> None:
    proof = {"par": count_moves(par_line), "par_line": format_line(par_line)}
    conn.execute(update(deals).filter_by(id=deal_id, par=None).values(**proof, par_due_at=None))


def deal_in(row: RowMapping) -> Deal:
    return Deal.from_notation(VARIANTS[row["variant"]], row["cards"], row["passes"] or None)


def looks_sealed(conn: Connection, deal: Deal, now: datetime) -> bool:
    """Whether the layout plays like that of a deal that is still sealed."""
    twin = exists().where(deals.c.layout_key == _layout_key(deal), deals.c.sealed_until > now)
    return conn.execute(select(twin)).scalar_one()


def _layout_key(deal: Deal) -> str:
    """The same for layouts that play alike: in any suits, mirrored, or with ranks exchanged."""
    rows: dict[int, list[int]] = {}
    for slot, card in zip(deal.variant.slots, deal.layout, strict=True):
        rows.setdefault(slot.row, []).append(card.rank)
    as_dealt = [rank for row in rows.values() for rank in row]
    mirrored = [rank for row in rows.values() for rank in reversed(row)]
    variant = deal.variant
    return f"{variant.name}:{min(_pattern(variant, as_dealt), _pattern(variant, mirrored))}"


def _pattern(variant: Variant, ranks: list[int]) -> str:
    """A letter for each rank in the order of its coming, and the capital for its partner."""
    letters = iter(ascii_lowercase)
    names: dict[int, str] = {}
    for rank in ranks:
        if rank in variant.partners and rank not in names:
            letter = next(letters)
            names |= {variant.partners[rank]: letter.upper(), rank: letter}
    return "".join(names.get(rank, "-") for rank in ranks)
