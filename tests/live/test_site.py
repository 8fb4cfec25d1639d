import gzip
import json
import re

import pytest

from cambio_tg.live.site import FOLDER, Site
from cambio_tg.live.texts import page_texts
from cambio_tg.sandbox import TOKEN
from cambio_tg.server.settings import Settings
from cambio_tg.words import words


async def get(path, *, method="GET", url="https://bot.test/app", query=b"", **headers):
    sent = []

    async def send(message):
        sent.append(message)

    asked = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    await Site(url).serve({"path": path, "method": method, "query_string": query, "headers": asked}, send)
    return sent[0]["status"], {k.decode(): v.decode() for k, v in sent[0]["headers"]}, sent[1]["body"]


def test_the_page_has_an_address_only_where_an_app_would_open_it():
    urls = ["https://bot.test/cambio", "http://127.0.0.1:80", "http://bot:8080", None]
    pages = ["https://bot.test/cambio/app", "http://127.0.0.1:80/app", None, None]
    assert [Settings(token=TOKEN, public_url=url).live_url for url in urls] == pages


async def test_the_page_and_all_that_it_loads_are_served_and_never_kept():
    names = [path.name for path in FOLDER.iterdir() if path.name != "index.html"]
    for path in ["/app", *(f"/app/{name}" for name in names)]:
        status, headers, body = await get(path)
        assert (status, headers["cache-control"]) == (200, "no-store"), path
        assert gzip.decompress((await get(path, accept_encoding="gzip, br"))[2]) == body
    assert set(re.findall(r'"app/([^"]+)"', (await get("/app"))[2].decode())) <= set(names)


async def test_the_policy_allows_only_the_pages_own_files_in_telegrams_frame():
    policy = (await get("/app", host="bot.test"))[1]["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert policy.endswith(
        "connect-src 'self' ws://bot.test wss://bot.test; frame-ancestors https://web.telegram.org"
    )


async def test_only_a_bot_on_loopback_may_be_framed_by_the_playground():
    local = await get("/app", url="http://127.0.0.1:8000/app")
    hosted = await get("/app", host="127.0.0.1:8000")
    assert "http://127.0.0.1:*" in local[1]["content-security-policy"]
    assert "*" not in hosted[1]["content-security-policy"]


async def test_a_requests_host_cannot_write_the_policy():
    assert (
        "unsafe"
        not in (await get("/app", host="x; script-src 'unsafe-inline'"))[1]["content-security-policy"]
    )


@pytest.mark.parametrize(
    "path", ["/app/../site.py", "/app/texts.py", "/app//main.js", "/app/socket", "/app/\0"]
)
async def test_no_other_file_is_served(path):
    assert (await get(path))[0] == 404


async def test_an_address_with_a_slash_at_its_end_leads_to_the_page():
    status, headers, _ = await get("/app/", query=b"tgWebAppStartParam=x")
    assert (status, headers["location"]) == (307, "../app?tgWebAppStartParam=x")


def test_the_page_with_all_that_it_loads_is_under_80_kb_compressed():
    texts = json.dumps(page_texts(words("ru")), ensure_ascii=False).encode()
    assert sum(len(gzip.compress(file.read_bytes())) for file in FOLDER.iterdir()) + len(texts) < 80_000


def test_every_text_that_a_script_names_exists():
    scripts = "".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.js"))
    calls = re.findall(r"\bt\(([^(),`]*)[,)]", scripts)
    named = {key for call in calls for key in re.findall(r'(?<!== )"(\w+)"', call)}
    assert len(named) > 60
    assert named - page_texts(words("en")).keys() == set()
