"""The table and the review. Each page carries its game, so the cards need no second request."""

from datetime import date, datetime

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from app.api.variants import describe
from app.calendar import Calendar
from app.challenges.service import challenge_of_game, is_challenge_at_stake
from app.coach.report import first_win, has_report
from app.daily.results import days_to_mend, days_won
from app.daily.service import Daily, find_daily, result_of
from app.db.database import Database
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.games.allowed import is_allowed, replays_in_place, require
from app.games.game import Game
from app.games.help import was_helped
from app.games.schemas import view_of
from app.games.usual import is_first_of_its_variant
from app.languages import say
from app.pages.rendering import Offer, Page, ThePage, offer_for
from app.puzzles.lessons import find_lesson, lessons_of
from app.races.room import room_of_game
from app.races.schemas import RoomView
from app.races.view import view_of_room
from app.web.services import TheServices

router = APIRouter()

_DAILY_HELP = Message(
    "Your result on this daily deal will be marked as assisted. If it is ranked, "
    "that is after every win without help. It still keeps your streak."
)
_CHALLENGE_HELP = Message("Your result in this challenge will be marked as assisted.")


@router.get("/play/{game_id}")
def play(game_id: str, page: ThePage, services: TheServices) -> Response:
    game = services.play.game(page.visitor.player_id, game_id)
    offer = offer_for(page.visitor, services)
    calendar = page.visitor.calendar
    now = calendar.now()
    variant = game.position.deal.variant
    if game.puzzle:
        return _puzzle_page(game, game.puzzle["lesson"], page, offer, now)
    with services.database.read() as conn:
        room = _room_of(conn, game, now)
        if not (game.position.is_won or is_allowed("change", game, now)):
            return RedirectResponse(f"/race/{room.code}" if room else "/statistics")
        race = room if replays_in_place(game, now) else None
        daily = services.attempts.daily_at_stake(conn, game)
        challenge = challenge_of_game(conn, game)
        is_to_beat = challenge and is_challenge_at_stake(conn, game)
        cost_of_help = _cost_of_help(conn, game, daily)
        is_current_daily = game.mode == "daily" or bool(game.day and game.is_sealed(now))
        next_daily = _next_daily(conn, game, calendar) if is_current_daily else None
        table_data = _table_data(game, page, race, now) | {
            "is_first_game": is_first_of_its_variant(conn, game),
            "cost_of_help": cost_of_help and say(cost_of_help),
            "challenge": challenge.code if challenge else None,
            "ranked_until": daily.closes_at.isoformat() if daily else None,
            # Its help must not mark a result behind the player's back.
            "has_guard": page.visitor.preferences.guard
            and is_allowed("guard", game, now)
            and not cost_of_help,
        }
    return page.render(
        "race/table.html" if race else "play/table.html",
        game=view_of(game, now),
        variant=variant,
        table_data=table_data,
        is_ranked=daily and now < daily.closes_at,
        counts_until=calendar.late_until(daily.day) if daily else None,
        room=race,
        challenge=challenge,
        is_to_beat=is_to_beat,
        offer=offer,
        is_current_daily=is_current_daily,
        next_daily=next_daily,
        today=calendar.today(),
    )


@router.get("/review/{game_id}")
def review(game_id: str, page: ThePage, services: TheServices) -> Response:
    """Its script asks for the review itself, as that counts as help and a GET changes nothing."""
    game = services.play.game(page.visitor.player_id, game_id)
    now = services.clock()
    if game.is_sealed(now):
        return _instead_of_review(game, page, services.database, now)
    require("review", game, now)
    with services.database.read() as conn:
        cost = _cost_of_help(conn, game, services.attempts.daily_at_stake(conn, game))
        is_first_help = not was_helped(conn, game)
    is_under_way = game.version > 0 and is_allowed("change", game, now)
    asks_first = is_first_help and bool(cost or is_under_way)
    return _review_page(
        game, page, services.database, now, asks_first=asks_first, cost_of_help=cost
    )


@router.get("/report/{game_id}")
def report(game_id: str, page: ThePage, services: TheServices) -> Response:
    """It has an address of its own, so that it never turns into a review when the seal ends."""
    game = services.play.game(page.visitor.player_id, game_id)
    now = services.clock()
    require("report", game, now)
    with services.database.read() as conn:
        is_open = has_report(conn, game, now)
    if not is_open:
        return _instead_of_review(game, page, services.database, now)
    return _review_page(game, page, services.database, now, is_report=True)


def _instead_of_review(game: Game, page: Page, database: Database, now: datetime) -> Response:
    """On a sealed deal, a win leads to the report of the first win."""
    with database.read() as conn:
        if game.position.is_won:
            return RedirectResponse(f"/report/{first_win(conn, game.player_id, game.deal_id)}")
        room = _room_of(conn, game, now)
    return page.render(
        "review/sealed.html", game=view_of(game, now), way_back=_way_back(game, room)
    )


def _review_page(
    game: Game,
    page: Page,
    database: Database,
    now: datetime,
    *,
    is_report: bool = False,
    asks_first: bool = False,
    cost_of_help: str | None = None,
) -> Response:
    with database.read() as conn:
        room = _room_of(conn, game, now)
    return page.render(
        "review/review.html",
        game=view_of(game, now),
        way_back=_way_back(game, room),
        variant=game.position.deal.variant,
        room=room if room and room.you else None,
        table_data=_table_data(game, page, room, now) | {"is_report": is_report},
        is_report=is_report,
        asks_first=asks_first,
        cost_of_help=cost_of_help,
    )


def _way_back(game: Game, room: RoomView | None) -> str:
    return f"/race/{room.code}" if room else f"/play/{game.public_id}"


def _puzzle_page(
    game: Game, lesson_name: str | None, page: Page, offer: Offer, now: datetime
) -> Response:
    variant = game.position.deal.variant
    lessons = lessons_of(variant)
    lesson = find_lesson(variant, lesson_name) if lesson_name else None
    later = lessons[lessons.index(lesson) + 1 :] if lesson else []
    words = lesson and {
        "task": say(lesson.task),
        "moral": say(lesson.moral),
        "guide": [(step, say(advice)) for step, advice in lesson.guide],
    }
    return page.render(
        "play/puzzle.html",
        game=view_of(game, now),
        variant=variant,
        table_data=_table_data(game, page, None, now) | {"lesson": words},
        lesson=lesson,
        next_lesson=next(iter(later), None),
        offer=offer,
    )


def _next_daily(conn: Connection, game: Game, calendar: Calendar) -> tuple[Variant, date] | None:
    """What to offer after this daily: a date that the streak needs, or one of today's."""
    today = calendar.today()
    if game.day and game.day < today:
        for day in days_to_mend(days_won(conn, game.player_id) | {game.day}, calendar):
            return game.position.deal.variant, day
    for variant in VARIANTS.values():
        daily = find_daily(conn, variant, today)
        is_this_one = daily and daily.deal_id == game.deal_id
        if not (is_this_one or (daily and result_of(conn, game.player_id, daily))):
            return variant, today
    return None


def _room_of(conn: Connection, game: Game, now: datetime) -> RoomView | None:
    room = room_of_game(conn, game.id, now)
    return view_of_room(room, game.player_id) if room else None


def _table_data(game: Game, page: Page, room: RoomView | None, now: datetime) -> dict[str, object]:
    return {
        "game": view_of(game, now).model_dump(mode="json"),
        "cards": [str(card) for card in game.position.deal.cards],
        "variant": describe(game.position.deal.variant).model_dump(mode="json"),
        "settings": page.visitor.preferences.model_dump(mode="json"),
        "room": room.model_dump(mode="json") if room else None,
    }


def _cost_of_help(conn: Connection, game: Game, at_stake: Daily | None) -> str | None:
    """What the player must agree to before their first help, if it would mark a result."""
    if at_stake:
        return _DAILY_HELP
    return _CHALLENGE_HELP if is_challenge_at_stake(conn, game) else None
