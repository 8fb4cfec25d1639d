"""Button data: what we write is read back, and whatever else an app sends is refused or harmless."""

from random import Random
from string import ascii_letters, digits

import pytest

from cambio_tg.chat.buttons import Button, Verb, read_button
from cambio_tg.match.inputs import Seen

NOISE = ":::-_ \n\0%+.1019aZé٣²🦊\ud800"


def any_button(rng):
    def word(most, more=""):
        return "".join(
            rng.choices(ascii_letters + digits + more, k=rng.choice([0, most, rng.randrange(most)]))
        )

    topic = rng.choice([0, 2**31 - 1, rng.randrange(2**31)])
    return Button(
        rng.choice(list(Verb)), topic, Seen(word(8), rng.choice([0, 10, 999]), word(8)), word(28, "-_")
    )


def test_every_button_fits_telegrams_64_bytes_and_is_read_back_the_same():
    rng = Random(1)
    for _ in range(5_000):
        button = any_button(rng)
        assert len(button.data.encode()) <= 64
        assert read_button(button.data) == button


def test_damaged_data_is_refused_or_is_a_button_that_we_could_have_written():
    rng, refused = Random(2), 0
    for _ in range(20_000):
        data = list(any_button(rng).data)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choices(NOISE, k=rng.randrange(3))
        button = read_button("".join(data))
        refused += button is None
        if button is not None:
            assert button.data.isascii() and len(button.data) <= 64
            assert read_button(button.data) == button
    assert 10_000 < refused < 19_000


@pytest.mark.parametrize(
    "data",
    [
        "",
        "1s",
        "2s::a:1:t:00",
        "1Z::a:1:t:00",
        "1s:-1:a:1:t:00",
        "1s::a:1:t:00\n",
        "1s::a:٣:t:00",
        "1s::a:1:t:0:0",
    ],
)
def test_data_of_another_shape_version_or_verb_is_refused(data):
    assert read_button(data) is None


def test_a_cards_button_keeps_its_format():
    assert read_button("1s:42:abcde:3:token0:110") == Button(Verb.CARD, 42, Seen("abcde", 3, "token0"), "110")
