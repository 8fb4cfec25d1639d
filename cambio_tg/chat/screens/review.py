"""Looking back as text: a chat's latest matches, a match's score sheet, and a deal with its cards named."""

from functools import partial

from cambio_tg import game
from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.links import Links, ReviewId
from cambio_tg.game import Deal
from cambio_tg.match.recording import CountedDeal, Recording
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Public, Stage
from cambio_tg.records.moments import moments
from cambio_tg.records.past import PastMatch
from cambio_tg.records.review import replay
from cambio_tg.words import Words, signed, units
from cambio_tg.words.marks import BADGES, card_mark, name_in_sentence, name_text, player
from cambio_tg.words.review import (
    HISTORY,
    REVIEW,
    SCORE_SHEET,
    Narrator,
    deal_name,
    how_long_kept,
    match_line,
    too_long,
)

from .keyboard import Key, Keys, Screen, Where, expandable, in_rows, link, page_keys, paragraphs

# What is left of Telegram's 4,096 characters after the moments, and ten hands as dealt and as counted.
_MOVES_ROOM = 1_800
_DEALS_A_ROW = 5


def with_review(w: Words, view: SeatView, where: Where, screen: Screen) -> Screen:
    """A table's message, with the way to the review of its latest counted deal.

    A count has a button, and a link in its text that outlasts the buttons. An inline message keeps that
    link when the next deal takes the count's place.
    """
    if view.last_review is None:
        return screen
    review, playing = ReviewId(*view.last_review), view.stage in (Stage.LOBBY, Stage.DEAL)
    if where.table.can_post and (playing or review.match != view.review):
        return screen
    url, label = where.links.review(review), w(REVIEW)
    if playing:
        title, _, rest = screen.text.partition("\n")
        return screen._replace(text=f'{title} · <a href="{url}">{label}</a>\n{rest}')
    return Screen(
        f'{screen.text}\n\n<a href="{url}">{label}</a>', [[link(label, url)], *(screen.keyboard or [])]
    )


def history(w: Words, links: Links, matches: dict[str, PastMatch]) -> Screen:
    lines = []
    for id, past in matches.items():
        day, *rest = match_line(w, past, lambda seat: name_text(w, seat.name))
        lines.append(" · ".join([f'<a href="{links.review(ReviewId(id))}">{day}</a>', *rest]))
    title = f"<b>{w(HISTORY)}</b>"
    hint = (
        w("Tap a date for its score sheet and reviews.")
        if lines
        else w("No deal has been counted here lately.")
    )
    return Screen(paragraphs([[title], lines, [hint, f"<i>{how_long_kept(w)}</i>"]]))


def looking_back(w: Words, links: Links, review: ReviewId, past: PastMatch, page: int = 0) -> Screen:
    """For a private chat. It is the deal that `review` names, or else the score sheet."""
    deal, turn_to = past.deal(review.deal), partial(_key, review.match)
    if deal is None:
        text, pages = _score_sheet(w, past), 1
    elif not deal.recording:
        text, pages = too_long(w), 1
    else:
        text, pages = _deal(w, past, deal, page)
    deals = [turn_to(f"🔍 {each.number}", each.number) for each in past.deals]
    rows = [
        [turn_to(f"▶️ {page % pages + 1}/{pages}", review.deal, (page + 1) % pages)] if pages > 1 else [],
        *in_rows(deals, _DEALS_A_ROW),
        [turn_to(w(SCORE_SHEET), 0)] if deal else [],
        page_keys(w("🎴 Open the table"), links.review_page(review)),
    ]
    return Screen(text, [row for row in rows if row])


def _key(match: str, label: str, deal: int, page: int = 0) -> Key:
    return Keys()(label, Verb.REVIEW, f"{match}-{deal}-{page}")


def _score_sheet(w: Words, past: PastMatch) -> str:
    lines = []
    for seat, scores, total in past.sheet():
        sums = " · ".join("–" if score is None else signed(score) for score in scores)
        lines.append(
            f"{player(w, seat)}{' 🏆' * (seat.badge in past.winners)}: {sums} → <b>{signed(total)}</b>"
        )
    return paragraphs([[f"<b>{w(SCORE_SHEET)}</b>"], lines])


def _deal(w: Words, past: PastMatch, deal: CountedDeal, page: int) -> tuple[str, int]:
    """The text, and the number of pages that its moves take."""
    steps = replay(Recording.unpacked(deal.recording), past.house.rules)
    narrator = Narrator(w, past, deal.order, partial(name_in_sentence, w, Public(seats=past.seats)))
    pages: list[list[str]] = [[]]
    for number, step in enumerate(steps[1:-1], 1):
        line = f"{number}. {narrator.line(number, step)}"
        if units("\n".join([*pages[-1], line])) > _MOVES_ROOM:
            pages.append([])
        pages[-1].append(line)
    first, last = steps[0].after, steps[-1].after
    dealt = [f"{BADGES[seat.badge]} {_hand(w, first, at)}" for at, seat in enumerate(narrator.seats)]
    counted = [
        f"{player(w, seat)} · {_hand(w, last, at)} = <b>{signed(score.total)}</b>"
        for at, (seat, score) in enumerate(zip(narrator.seats, game.scores(last), strict=True))
    ]
    folded = expandable("\n".join(pages[page % len(pages)]))
    blocks = [
        [f"<b>{w(REVIEW)} · {deal_name(w, deal)}</b>"],
        [
            f"<b>{narrator.line(0, steps[0])}</b>",
            *dealt,
            w("Pile: {card}", card=card_mark(w, first.pile[-1])),
        ],
        [folded],
        [f"<b>{narrator.line(0, steps[-1])}</b>", *counted],
        [f"{each.step}. {narrator.moment(each, steps)}" for each in moments(steps)],
    ]
    return paragraphs(blocks), len(pages)


def _hand(w: Words, deal: Deal, position: int) -> str:
    return " ".join(card_mark(w, card) for card in deal.hands[position].cards) or w("no cards")
