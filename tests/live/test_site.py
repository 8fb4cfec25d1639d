import json
import re
import shutil
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from cambio_tg.live.files import FOLDER, read_page
from cambio_tg.live.site import Site
from cambio_tg.live.texts import page_texts
from cambio_tg.sandbox import TOKEN
from cambio_tg.server.settings import Settings
from cambio_tg.words import words

VERSION = read_page().version


async def tell_if_outdated(wire, outdated):
    await wire.send(json.dumps(outdated).encode())


@pytest.fixture
async def start():
    async def start(url="https://bot.test/app"):
        app = web.Application()
        app.add_routes(Site(url, tell_if_outdated, look_back=None).routes())
        return await stack.enter_async_context(TestClient(TestServer(app)))

    async with AsyncExitStack() as stack:
        yield start


async def policy(client, host):
    return (await client.get("/app", headers={"Host": host})).headers["Content-Security-Policy"]


def test_the_page_has_an_address_only_where_an_app_would_open_it():
    urls = ["https://bot.test/cambio", "http://127.0.0.1:80", "http://bot:8080", None]
    pages = ["https://bot.test/cambio/app", "http://127.0.0.1:80/app", None, None]
    assert [Settings(token=TOKEN, public_url=url).live_url for url in urls] == pages


async def test_the_page_is_never_kept_and_all_that_it_names_is_kept_for_ever(start):
    client = await start()
    index = await client.get("/app")
    assert index.headers["Cache-Control"] == "no-store"
    named = re.findall(r'(?:src|href)="([^#"]+)"', await index.text())
    assert {f"app/{VERSION}/{name}" for name in ("main.js", "dom.js", "all.css")} <= set(named)
    for address in named:
        zipped, plain = [await client.get(address, headers={"Accept-Encoding": how}) for how in ("gzip", "")]
        assert (plain.status, "immutable" in plain.headers["Cache-Control"]) == (200, True), address
        assert [each.headers.get("Content-Encoding") for each in (zipped, plain)] == ["gzip", None]
        assert await zipped.read() == await plain.read()


def test_the_index_names_every_module_that_is_imported_but_none_that_loads_on_demand(tmp_path):
    sources = {
        "index.html": '<head>\n<script type="module" src="app/main.js"></script>\n</head>',
        "main.js": '/** @import {A} from "./types.js" */\n'
        'import {\n  a,\n} from "./a.js";\nimport("./late.js");',
        "a.js": 'import "./b.js";\nexport { c } from "./c.js";\nimport * as main from "./main.js";',
    } | dict.fromkeys(["b.js", "c.js", "late.js", "types.js"], "")
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    page = read_page(tmp_path)
    assert re.findall(r"/(\w+)\.js", page.html.plain.decode()) == ["main", "a", "b", "c"]
    assert "late.js" in page.others


def test_only_comments_on_lines_of_their_own_are_left_out(tmp_path):
    code = '/** @type {A} */ (a).go("https://b/*"); // c\nd();\n'
    (tmp_path / "index.html").write_text("")
    (tmp_path / "a.js").write_text(f"/**\n * @param {{A}} a\n */\n  // b\n{code}/* e */\n")
    assert read_page(tmp_path).others["a.js"].plain.decode() == code


@pytest.mark.parametrize("changed", [None, "index.html", "dom.js", "page.css", "icon.svg"])
def test_the_files_names_change_with_any_of_them_and_with_nothing_else(tmp_path, changed):
    copy = shutil.copytree(FOLDER, tmp_path / "page", copy_function=shutil.copyfile)
    if changed:
        (copy / changed).write_bytes((copy / changed).read_bytes() + b" ")
    assert (read_page(copy).version == VERSION) == (changed is None)


async def test_another_releases_file_is_refused_and_the_refusal_is_not_kept(start):
    response = await (await start()).get("/app/0123456789ab/main.js")
    assert (response.status, response.headers["Cache-Control"]) == (404, "no-store")


@pytest.mark.parametrize(("query", "outdated"), [(f"?page={VERSION}", False), ("?page=0", True), ("", True)])
async def test_a_browsers_socket_names_the_release_of_its_page(start, query, outdated):
    async with (await start()).ws_connect(f"/app/socket{query}", origin="https://bot.test") as socket:
        assert await socket.receive_json() is outdated


async def test_a_proxy_that_drops_the_upgrade_is_named_once_in_the_log(start, caplog):
    client = await start()
    for _ in range(3):
        assert (await client.get("/app/socket", headers={"Sec-WebSocket-Version": "13"})).status == 426
    (line,) = [record.getMessage() for record in caplog.records if record.name.startswith("cambio_tg")]
    assert "proxy" in line and "Upgrade" in line


async def test_the_policy_allows_only_the_pages_own_files_in_telegrams_frame(start):
    rules = await policy(await start(), "bot.test")
    assert rules.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert rules.endswith(
        "connect-src 'self' ws://bot.test wss://bot.test; frame-ancestors https://web.telegram.org "
        "https://webk.telegram.org https://weba.telegram.org https://webz.telegram.org"
    )


async def test_only_a_bot_on_loopback_may_be_framed_by_the_playground(start):
    assert "http://127.0.0.1:*" in await policy(await start("http://127.0.0.1:8000/app"), "bot.test")
    assert "*" not in await policy(await start(), "127.0.0.1:8000")


async def test_a_requests_host_cannot_write_the_policy(start):
    assert "unsafe" not in await policy(await start(), "x; script-src 'unsafe-inline'")


async def test_no_other_file_is_served(start):
    client = await start()
    for path in ("../site.py", "..%2Fsite.py", "texts.py", "/main.js", "socket", "%00", "index.html"):
        for folder in ("/app/x/", f"/app/{VERSION}/"):
            address = URL(f"{client.make_url('/').origin()}{folder}{path}", encoded=True)
            assert (await client.session.get(address)).status == 404, path


async def test_an_address_with_a_slash_at_its_end_leads_to_the_page(start):
    response = await (await start()).get("/app/?tgWebAppStartParam=x%26", allow_redirects=False)
    assert (response.status, response.headers["Location"]) == (307, "../app?tgWebAppStartParam=x%26")


def test_every_text_that_a_script_names_exists():
    scripts = "".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.js"))
    calls = re.findall(r"\bt\(([^(),`]*)[,)]", scripts)
    named = {key for call in calls for key in re.findall(r'(?<!== )"(\w+)"', call)}
    assert len(named) > 25
    assert named - page_texts(words("en")).keys() == set()
