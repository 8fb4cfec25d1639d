"""A match among people: seats, rights, clocks, the race, computers and the lesson. No I/O, and no Telegram.

`inputs` lists all that can happen to a match, and `changes` all that can come of it. `apply` is the only
way in, and `seat_view` the only way out for a hidden card. Times are milliseconds.
"""
