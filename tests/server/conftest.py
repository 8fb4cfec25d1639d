import pytest

from cambio_tg.sandbox import taps
from tests.harness.processes import PATIENCE
from tests.server.scene import Scene


@pytest.fixture
async def scene(tmp_path, monkeypatch):
    monkeypatch.setattr(taps, "ANSWER_WITHIN", PATIENCE)
    async with Scene(tmp_path) as scene:
        yield scene
