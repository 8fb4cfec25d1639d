"""How promptly the chat follows quick play, in simulated time and under Telegram's flood limits.

2, 4 and 6 players sit at one table in a group. Each takes 1.2 s a tap, give or take 30%, knows every card
that any of them has seen, slaps whenever they know a match, and hits a wrong card one time in five. The
table sends two commands a minute. A call to Telegram takes 50 ms.

  Shown     From the tap to the first board whose buttons show the move. For a call, that is the first
            board which the bot sent after it.
  Answered  From the command to the bot's next new message, in the group or in the sender's DM.
  A draw    From the board that gave the turn to the drawn card, with the slaps' time. Players who are
            refused try again, after the countdown if there is one.
  Waiting   The time that a person against two computers does not spend on taps that are of use. They tap
            Draw whenever they have nothing else to do.
  First     Six people join and look 1.5 s apart, and three onlookers each send a command. They are timed
  minute    for a minute from the first turn, in as many new matches as there are minutes. The players also
            guess, so that there are misses. Slaps include the misses.

The exit status is 1 if a target is missed.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

from tests.harness import virtual_time
from tests.harness.alone import waiting_share
from tests.harness.pace import FLAWLESS, Pace, first_minute, group_pace, share_within

SIZES = (2, 4, 6)


class Row(NamedTuple):
    figure: str
    cells: list[str]
    target: str = ""
    met: bool = True


def rows(paces: dict[int, Pace], flawless: Pace, waiting: float) -> Iterator[Row]:
    def within(figure: str, limit: float, share: float, *kinds: str) -> Iterator[Row]:
        delays = [[delay for kind in kinds for delay in getattr(pace, kind)] for pace in paces.values()]
        shares = [share_within(each, limit) for each in delays]
        cells = [f"{made:.1%} of {len(each)}" for made, each in zip(shares, delays, strict=True)]
        yield Row(
            f"{figure} within {limit:g} s", cells, f"{share:.0%}", all(made >= share for made in shares)
        )
        slowest = [max(each, default=math.nan) for each in delays]
        yield Row("  the slowest", ["never" if delay == math.inf else f"{delay:.1f} s" for delay in slowest])

    yield from within("Discards and won slaps shown", 1.5, 0.98, "discards", "won_slaps")
    yield from within("Misses, gifts and calls shown", 3, 0.98, "misses", "gifts", "calls")
    yield from within("Commands answered", 10, 1, "commands")
    yield from within("Draws made", 12, 0.98, "draws")
    turns = [f"{pace.turns_a_minute:.1f}" for pace in paces.values()]
    yield Row("Turns a minute", turns, "5 with four", paces[4].turns_a_minute >= 5)
    turns = [f"{flawless.turns_a_minute:.1f}" if size == 4 else "" for size in paces]
    yield Row("  with no misses, gifts or commands", turns, "7", flawless.turns_a_minute >= 7)
    for kind in ("won_slaps", "gifts", "misses"):
        rates = [f"{len(getattr(pace, kind)) / pace.minutes:.1f}" for pace in paces.values()]
        yield Row(f"{kind.replace('_', ' ').capitalize()} a minute", rates)
    refusals = [pace.refusals + (size == 4) * flawless.refusals for size, pace in paces.items()]
    yield Row("429s", [str(count) for count in refusals], "0", not any(refusals))
    yield Row("Calls that Telegram held back", [str(pace.held_calls) for pace in paces.values()])
    yield Row(f"Waiting, alone against two computers: {waiting:.0%}", [], "under 35%", waiting < 0.35)


def first_minute_rows(paces: list[Pace]) -> Iterator[Row]:
    def six(figure: str, cell: str, target: str = "", met: bool = True) -> Row:
        return Row(figure, ["", "", cell], target, met)

    moves = [delay for pace in paces for delay in pace.won_slaps + pace.misses + pace.gifts]
    share, slowest = share_within(moves, 3), max(moves, default=math.nan)
    yield six(
        "First minute: slaps and gifts within 3 s", f"{share:.1%} of {len(moves)}", "98%", share >= 0.98
    )
    yield six("  the slowest", f"{slowest:.1f} s", "5 s", slowest <= 5)
    reply = max(delay for pace in paces for delay in pace.commands)
    yield six("  the slowest reply", f"{reply:.1f} s", "none lost", reply < math.inf)
    yield six("  the longest wait for a draw", f"{max(wait for pace in paces for wait in pace.draws):.1f} s")
    refusals = sum(pace.refusals for pace in paces)
    yield six("  429s", str(refusals), "0", not refusals)


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.pace", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--minutes", type=int, default=30, help="simulated, at each table (%(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="of the decks and the players (%(default)s)")
    options = parser.parse_args()
    minutes, seed = options.minutes, options.seed
    if not 1 <= minutes <= 300:
        parser.error("--minutes must be from 1 to 300")

    paces = {size: virtual_time.run(group_pace(size, minutes, seed=seed)) for size in SIZES}
    flawless = virtual_time.run(group_pace(4, minutes, seed=seed, style=FLAWLESS, commands_a_minute=0))
    found = list(rows(paces, flawless, virtual_time.run(waiting_share(minutes, seed=seed))))
    starts = [virtual_time.run(first_minute(1_000 * seed + number)) for number in range(minutes)]
    found += first_minute_rows(starts)
    heading = Row(
        f"{minutes} simulated minutes, seed {seed}", [f"{size} players" for size in SIZES], "Target"
    )
    for row in (heading, *found):
        cells = "".join(f"{cell:>15}" for cell in row.cells)
        print(f"{row.figure:44}{cells:45}   {row.target:12}{'' if row.met else 'MISSED'}".rstrip())
    return 0 if all(row.met for row in found) else 1


if __name__ == "__main__":
    sys.exit(main())
