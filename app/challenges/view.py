"""What a challenge shows: its sender sees all who took it, and a friend only the two of them."""

import datetime

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, RowMapping, exists, select

from app.challenges.rows import Challenge
from app.challenges.tables import takers
from app.coach.tables import reviews
from app.games.tables import games
from app.solver.levels import Level


class Score(BaseModel):
    name: str
    is_you: bool
    moves: int | None = Field(default=None, description="Of the first win; null before one")
    assisted: bool = False
    played_ms: int | None = None


class ChallengeView(BaseModel):
    code: str
    variant: str
    passes: int | None
    level: Level | None
    date: datetime.date | None = Field(description="The day whose daily deal this is")
    par: int | None
    sender: Score
    takers: list[Score] = Field(description="Best first. Only the sender sees the others")


def view_of_challenge(
    conn: Connection, challenge: Challenge, player_id: int | None
) -> ChallengeView:
    shown = [
        member
        for member in takers.members(conn, challenge.id)
        if player_id in (member.player_id, challenge.sender_id)
        and member.player_id != challenge.sender_id
    ]
    by_shown = games.c.player_id.in_([member.player_id for member in shown])
    wins = _first_wins(conn, challenge, by_shown | (games.c.id == challenge.game_id))

    def score(owner_id: int, name: str) -> Score:
        return Score(name=name, is_you=owner_id == player_id, **wins.get(owner_id, {}))

    scores = [score(member.player_id, member.name) for member in shown]
    return ChallengeView(
        code=challenge.code,
        variant=challenge.variant,
        passes=challenge.passes or None,
        level=challenge.level,
        date=challenge.day,
        par=challenge.par,
        sender=score(challenge.sender_id, challenge.sender),
        takers=sorted(scores, key=lambda each: (each.moves is None, each.assisted, each.moves)),
    )


def _first_wins(
    conn: Connection, challenge: Challenge, which: ColumnElement[bool]
) -> dict[int, RowMapping]:
    """By player. A win after a review of the deal counts as assisted, as it showed the par line."""
    other = games.alias()
    saw_review = exists().where(
        reviews.c.game_id == other.c.id,
        other.c.player_id == games.c.player_id,
        other.c.deal_id == games.c.deal_id,
        other.c.id != games.c.id,
        reviews.c.created_at <= games.c.won_at,
    )
    query = (
        select(
            *games.c["player_id", "moves", "played_ms"],
            (games.c.assisted | saw_review).label("assisted"),
        )
        .where(games.c.deal_id == challenge.deal_id, games.c.won_at.is_not(None), which)
        .order_by(games.c.won_at.desc(), games.c.id.desc())
    )
    return {row["player_id"]: row for row in conn.execute(query).mappings()}
