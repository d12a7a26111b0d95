"""The API's view of a game. Except in a puzzle, it holds only cards that the player has seen."""

import datetime
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from app.engine.cards import TEXT_OF_CARD, Card
from app.engine.rules import Status, legal_steps
from app.engine.steps import count_moves, count_pairs
from app.engine.variants import Level
from app.games.allowed import Action, allowed_actions
from app.games.game import Game, Mode
from app.losses.schemas import Why, loss_from_json, why_of
from app.solver.why import Loss


class PileView(BaseModel):
    count: int
    top: str | None = Field(description="The card that lies face up, if one does")
    cards: list[str | None] = Field(description="From the top; null for a card not yet shown")


def why_in(game: Game, loss: Loss) -> Why:
    """Explains a loss in this game. A puzzle shows every card, so it is never blamed on luck."""
    return why_of(loss, shows_every_card=game.mode == "puzzle")


class DrillView(BaseModel):
    disguised: bool = Field(description="Its ranks are exchanged, and it may be mirrored")
    returns_in_days: int | None = Field(
        default=None,
        description="Set when the drill ends, unless retired or solved before it was due",
    )
    retired: bool = Field(default=False, description="Solved twice in a row, so it will not return")


class PuzzleView(BaseModel):
    state: Literal["open", "solved", "failed"] = "open"
    lesson: str | None = None
    drill: DrillView | None = None
    rated: bool = Field(default=False, description="Only a first attempt is rated")
    rating: int | None = Field(default=None, description="Your rating after a rated attempt")
    change: int | None = Field(default=None, description="The rating points won or lost")
    why: Why | None = Field(default=None, description="The reason, if the puzzle was failed")


class GameView(BaseModel):
    id: str
    variant: str
    mode: Mode
    date: datetime.date | None = Field(description="The day whose daily deal this is")
    status: Status
    version: int
    line: list[str]
    moves: int
    pairs: int
    recycles: int
    played_ms: int
    passes: int | None
    level: Level | None
    par: int | None
    sealed_until: datetime.datetime | None = Field(description="There is no review before this")
    closes_at: datetime.datetime | None = Field(description="In a race, the deadline for steps")
    start_steps: int = Field(description="How much of the line a game begun mid-way started with")
    assisted: bool
    first_try: bool = Field(
        description="The first game with a step on the deal, with no undo or help"
    )
    stars: int | None = Field(description="1 to 3 for a win, but none for a typed deal or a puzzle")
    at_par: bool = Field(description="Won in par moves with no help")
    typed: bool = Field(description="Its deal was typed in, so it is never a first try or at par")
    in_hand: bool = Field(description="Prefetched for offline play, and not yet started")
    allowed: list[Action] = Field(description="The requests that the game allows now")
    layout: list[str | None]
    deck: PileView
    waste: PileView
    cleared: list[str] = Field(description="The cards removed, in the order of the line's places")
    legal: list[str]
    can_undo: bool
    puzzle: PuzzleView | None


def view_of(game: Game, now: datetime.datetime) -> GameView:
    position = game.position
    variant = position.deal.variant
    deck = position.deck if game.puzzle else position.shown_deck
    is_at_undo_limit = len(game.line) <= game.locked_steps
    return GameView(
        id=game.public_id,
        variant=variant.name,
        mode=game.mode,
        date=game.day,
        status=game.status,
        version=game.version,
        line=[str(step) for step in game.line],
        moves=count_moves(game.line),
        pairs=count_pairs(game.line),
        recycles=position.recycles,
        played_ms=game.played_ms,
        passes=position.deal.passes,
        level=game.level,
        par=game.par,
        sealed_until=game.sealed_until,
        closes_at=game.closes_at,
        start_steps=game.start_steps,
        assisted=game.assisted,
        first_try=game.first_try,
        stars=game.stars,
        at_par=game.at_par,
        typed=game.typed,
        in_hand=game.in_hand,
        allowed=allowed_actions(game, now),
        layout=_as_text(position.layout),
        deck=_pile(deck, is_face_up=variant.deck_is_face_up),
        waste=_pile(position.waste, is_face_up=True),
        cleared=[TEXT_OF_CARD[card] for card in position.cleared],
        legal=[str(step) for step in legal_steps(position)],
        can_undo=not (is_at_undo_limit or position.is_won or game.is_open_puzzle),
        puzzle=_puzzle_of(game),
    )


def _puzzle_of(game: Game) -> PuzzleView | None:
    if game.puzzle is None:
        return None
    puzzle = PuzzleView(**game.puzzle)
    if facts := game.puzzle.get("loss"):
        puzzle.why = why_of(loss_from_json(facts, game.position.deal), shows_every_card=True)
    return puzzle


def _pile(cards: Sequence[Card | None], *, is_face_up: bool) -> PileView:
    texts = _as_text(cards)
    top = texts[0] if texts and is_face_up else None
    return PileView(count=len(texts), top=top, cards=texts)


def _as_text(cards: Sequence[Card | None]) -> list[str | None]:
    return [TEXT_OF_CARD[card] if card else None for card in cards]
