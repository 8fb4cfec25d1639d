"""What any release stored opens, whole, in this one."""

import asyncio
import json

import pytest

from cambio_tg.chat.buttons import Verb
from cambio_tg.store import backup
from cambio_tg.store.format import HEADER, KINDS, TABLE, VERSION, encode_body
from cambio_tg.store.restore import restore
from tests.harness.club import club
from tests.harness.virtual_time import simulated
from tests.released.fields import stored_fields
from tests.released.sample import HERE, facts, meaning, plain, verb_name
from tests.screens.tables import screen_of
from tests.table.evening import Evening

every_version = pytest.mark.parametrize("folder", [HERE / f"v{n}" for n in range(1, VERSION + 1)], ids=str)


def read_backup(folder):
    file = (folder / "backup.json").read_bytes()
    return backup.decode(file, "the sample", json.loads(file)["content"]["bot"])


def opened(entry):
    return KINDS[entry.name.partition(":")[0]].decode(entry.stored.encode())


@every_version
def test_every_record_means_what_it_meant(folder):
    now = {entry.name: plain(facts(entry.name, opened(entry))) for entry in read_backup(folder).entries}
    assert now == json.loads((folder / "records.json").read_bytes())


def test_without_a_new_version_no_stored_field_is_dropped_or_changed():
    for entry in read_backup(HERE / f"v{VERSION}").entries:
        assert json.loads(encode_body(opened(entry))) == json.loads(entry.stored[HEADER:])
    fields = (HERE / f"v{VERSION}" / "fields.txt").read_text(encoding="utf-8").splitlines()
    assert set(fields) - set(stored_fields()) == set()


@every_version
def test_every_button_means_what_it_meant(folder):
    buttons = json.loads((folder / "buttons.json").read_bytes())
    assert {data: meaning(data) for data in buttons} == buttons


def test_the_samples_hold_a_button_of_every_verb():
    samples = [json.loads(file.read_bytes()) for file in HERE.glob("v*/buttons.json")]
    assert {button[0] for buttons in samples for button in buttons.values()} == {
        verb_name(verb) for verb in Verb
    }


@every_version
def test_every_table_can_be_shown_and_played_on(folder):
    saved = read_backup(folder)
    for entry in saved.entries:
        if entry.name.startswith(TABLE.name):
            evening = Evening(1, None, 0)
            evening.table, evening.now = opened(entry), saved.made_at
            evening.everyone_goes_home()
            assert screen_of(evening.table).text and not evening.table.chat.board.behind


@every_version
@simulated
async def test_the_backup_restores_and_no_record_is_set_aside(folder):
    async with club(1) as here:
        saved = read_backup(folder)
        await restore(here.workers[0].store, saved)
        await asyncio.sleep(30)
        names = {key.partition(":")[2] for key in await here.stored()}
        assert {entry.name for entry in saved.entries} <= names
        assert not any(name.startswith("aside") for name in names)
