import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.bot.api import proxy_for
from cambio_tg.problem import Problem
from cambio_tg.server.environment import names_in_file, read_variables
from cambio_tg.server.settings import read_settings
from cambio_tg.server.typos import check_names
from cambio_tg.store.connect import parse_address

TOKEN = "123456:AAexample-token_0123456789"
PLAIN = f"BOT_TOKEN={TOKEN}\nPUBLIC_URL=https://cambio.example\nPORT=9000\n"


def read(**variables):
    return read_settings({"BOT_TOKEN": TOKEN} | variables)


@pytest.fixture
def from_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.chdir(tmp_path)

    def from_file(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        check_names(read_variables(), names_in_file())
        return read_settings(read_variables())

    return from_file


SAVED = {
    "plain": PLAIN,
    "bom": "\ufeff" + PLAIN,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": ("\ufeff# però\n" + PLAIN).encode("utf-16-be"),
    "no last newline": PLAIN.rstrip(),
    "double quotes": re.sub("=(.*)", r'="\1"', PLAIN),
    "single quotes": re.sub("=(.*)", r"='\1'", PLAIN),
    "curly quotes": re.sub("=(.*)", r"=“\1”", PLAIN),
    "spaces": re.sub("(.*)=(.*)", r"  \1 = \2 \t", PLAIN),
    "no-break spaces": re.sub("=(.*)", "\u00a0=\u00a0\\1\u00a0", PLAIN),
    "invisible marks": PLAIN.replace("=", "=\u200e"),
    "export": re.sub("(.+)", r"export \1", PLAIN),
    "comments": "# mine\n\n" + PLAIN.replace("\n", " # why\n"),
    "lower case": PLAIN.replace("BOT_TOKEN", "bot_token"),
    "bot prefix": PLAIN.replace(TOKEN, "bot" + TOKEN),
    "empty values": "BOT_TOKEN=\nREDIS_URL=\nWEB_CONCURRENCY=''\nHOST\n" + PLAIN + "PUBLIC_URL=\n",
    "trailing slash": PLAIN.replace(".example", ".example/"),
    "no scheme": PLAIN.replace("https://", ""),
    "the webhook's path": PLAIN.replace(".example", ".example/telegram/"),
    "capitals in the address": PLAIN.replace("https://cambio", "HTTPS://Cambio"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_dotenv_file_means_the_same_however_it_was_saved(from_file, content):
    got = from_file(content)
    assert (got.token, got.webhook_url, got.port) == (TOKEN, "https://cambio.example/telegram", 9000)
    assert (got.redis, got.concurrency, got.host) == (None, 1, "0.0.0.0")


@pytest.mark.parametrize(
    "line", [f"BOT_TOKEN: {TOKEN}", TOKEN, f'BOT_TOKEN="{TOKEN}', f"set BOT_TOKEN={TOKEN}"]
)
def test_an_unreadable_line_is_named_by_its_number_and_never_quoted(from_file, line):
    with pytest.raises(Problem, match=r"Line 3 of \.env") as caught:
        from_file(f"PORT=1\n\n{line}\n")
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * 1_000_001, "over 1 MB"),
        (b"A\0=\0", "not plain"),
        ((PLAIN + "# però").encode("cp1252"), "Line 4 of .env is not UTF-8 text. Save the file as UTF-8"),
        (PLAIN.encode("utf-16")[:-1], "is not UTF-16-LE text"),
    ],
    ids=len,
)
def test_a_file_that_is_no_dotenv_file_is_refused(from_file, content, cause):
    with pytest.raises(Problem, match=cause):
        from_file(content)


@pytest.mark.parametrize(
    "contact",
    [
        "\U0001f469\u200d\U0001f4bb @anna",  # a joined emoji
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f @ben",  # Scotland's flag
        "\U0001fae9 @cleo",  # newer than Python 3.11
        "نامه\u200cها: @dara",
    ],
)
def test_a_privacy_contact_may_hold_whatever_a_keyboard_types(from_file, contact):
    assert from_file(f"{PLAIN}PRIVACY_CONTACT={contact}").privacy_contact == contact


def test_the_environment_wins_over_the_file_unless_it_is_empty(from_file):
    os.environ |= {"PORT": '"7000"', "PUBLIC_URL": ""}
    got = from_file(PLAIN)
    assert (got.port, got.public_url) == (7000, "https://cambio.example")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("REDIS_URI", "REDIS_URL"),
        ("redis-url", "REDIS_URL"),
        ("REDIS", "REDIS_URL"),
        ("METRIC_TOKEN", "METRICS_TOKEN"),
    ],
)
def test_a_misspelt_variable_in_the_file_is_refused_with_the_name_that_was_meant(from_file, typed, meant):
    with pytest.raises(Problem, match=f"{typed.upper()} is not a variable.*{meant} is not set"):
        from_file(f"{PLAIN}{meant}=\n{typed}=db\n")


def test_a_misspelt_variable_in_the_environment_is_pointed_out_and_other_programs_are_let_be(
    from_file, caplog
):
    os.environ |= {"REDIS_URI": "db", "HOSTNAME": "a", "PATH": "/", "PUBLIC_URI": "b", "HOME": "/"}
    assert from_file(PLAIN + "EDITOR=vi\n").redis is None
    assert [message.split()[0] for message in caplog.messages] == ["REDIS_URI"]


def test_a_proxy_may_be_named_in_the_file(from_file):
    from_file(PLAIN + "https_proxy=proxy.example:3128\nNO_PROXY=own.example\n")
    assert proxy_for("https://bots.example") == "http://proxy.example:3128"
    assert proxy_for("https://own.example") is proxy_for("https://127.0.0.1:8081") is None


@pytest.mark.parametrize("password", ["a[b", "a]b", "[ab]", "50%", "a%zz", "a@b", "a:b"])
@pytest.mark.parametrize("url", ["redis://:{}@db", "redis://:{}@[::1]:1", "redis+sentinel://:{}@a,b/name"])
def test_a_password_that_can_mean_only_one_thing_is_taken_as_typed(url, password):
    assert parse_address(url.format(password)).passwords == [password]


def test_a_dollar_sign_in_a_password_stays(from_file):
    assert from_file(PLAIN + "REDIS_URL=redis://:a${b}$c@db").redis.passwords == ["a${b}$c"]


def test_a_file_that_an_editor_named_dotenv_txt_is_pointed_out(from_file, tmp_path):
    (tmp_path / ".env.txt").write_text(PLAIN)
    with pytest.raises(Problem, match="Rename it"):
        read_settings(read_variables())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("BOT_TOKEN", value) for value in ("abc", "123456", "123:", "123:a b", "１２３:abc", "@CambioBot")),
        *(("PORT", value) for value in ("http", "-1", "65536", "80.0", "9" * 5000)),
        *(("WEB_CONCURRENCY", value) for value in ("0", "65", "two")),
        *(("SENDS_PER_SECOND", value) for value in ("0", "nan", "inf", "-3", "1,000", "1.000")),
        *(
            ("PUBLIC_URL", value)
            for value in ("ftp://a.example", "https://", "a b", "a.example:x", "https:/a")
        ),
        *(
            ("PUBLIC_URL", value)
            for value in ("http://a.example", "localhost:8080", "https://[", "a.example?x")
        ),
        ("BOT_API_URL", "file:///x"),
        ("PRIVACY_CONTACT", "a" * 201),
        *(("REDIS_URL", value) for value in ("http://db", "redis://", "redis://db:x", "redis://db/zero")),
        *(
            ("REDIS_URL", value)
            for value in ("redis://db?nonsense=1", "${{Redis.REDIS_URL}}/x", "redis-cli -u x")
        ),
        *(("REDIS_URL", value) for value in ("redis+sentinel://a:1", "rediss://db?ssl_cert_reqs=maybe")),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_is_refused_in_one_line_that_names_its_variable(name, value):
    with pytest.raises(Problem, match=name) as caught:
        read(**{name: value})
    assert "\n" not in str(caught.value) and len(str(caught.value)) < 300


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["PUBLIC_URL", "BOT_API_URL", "REDIS_URL", "BOT_TOKEN"]),
    st.lists(
        st.sampled_from(["redis://", "rediss+sentinel://", "https://", "unix://", "db=", *":/@?,[]%#.1aé \n"])
    ).map("".join),
)
def test_any_text_is_either_a_setting_or_a_one_line_problem(name, text):
    try:
        assert read(**{name: text}).bot_id >= 0
    except Problem as problem:
        assert name in str(problem) and "\n" not in str(problem)


@pytest.mark.parametrize("url", ["redis://:hunter2/x@db", "redis://:hunter2#@db", "redis://:12?hunter2@db"])
def test_a_password_that_breaks_the_url_is_not_quoted(url):
    with pytest.raises(Problem, match="percent-encoded") as caught:
        parse_address(url)
    assert "hunter2" not in str(caught.value)


def test_a_sentinel_url_names_the_sentinels_and_the_primary():
    address = parse_address("redis+sentinel://bot:p%40ss@a:1,b,[::1]:3/cambio/2?sentinel_password=s")
    assert (address.sentinels, address.service) == ((("a", 1), ("b", 26379), ("::1", 3)), "cambio")
    assert address.options == {"username": "bot", "password": "p@ss", "db": 2}
    assert address.passwords == ["p@ss", "s"]
    assert address.shown == "redis+sentinel://a:1,b,[::1]:3/cambio/2"


@pytest.mark.parametrize(
    ("variables", "url"),
    [
        (
            {"DYNO": "web.1", "HEROKU_APP_DEFAULT_DOMAIN_NAME": "a-1.herokuapp.com"},
            "https://a-1.herokuapp.com",
        ),
        ({"RENDER": "true", "RENDER_EXTERNAL_URL": "https://a.onrender.com"}, "https://a.onrender.com"),
        ({"FLY_APP_NAME": "a"}, "https://a.fly.dev"),
        ({"RAILWAY_PUBLIC_DOMAIN": "a.up.railway.app"}, "https://a.up.railway.app"),
        ({"FLY_APP_NAME": "a", "PUBLIC_URL": "own.example/cambio"}, "https://own.example/cambio"),
    ],
)
def test_the_public_url_comes_from_the_platform_unless_it_is_set(variables, url):
    assert read(**variables).public_url == url


@pytest.mark.parametrize("marker", ["DYNO", "RENDER", "RAILWAY_ENVIRONMENT_ID"])
def test_a_platform_allows_neither_the_embedded_store_nor_polling(marker):
    with pytest.raises(Problem, match="REDIS_URL is not set"):
        read(**{marker: "1"}, PUBLIC_URL="a.example").refuse_fallbacks_on_a_platform()
    with pytest.raises(Problem, match="PUBLIC_URL is not set"):
        read(**{marker: "1"}, REDIS_URL="db").refuse_fallbacks_on_a_platform()


def test_only_on_heroku_is_the_redis_certificate_unchecked_by_default():
    assert read(DYNO="web.1", REDIS_URL="rediss://db").redis.options["ssl_cert_reqs"] == "none"
    assert "ssl_cert_reqs" not in read(RENDER="true", REDIS_URL="rediss://db").redis.options
    asked = read(DYNO="web.1", REDIS_URL="rediss://db?ssl_cert_reqs=required")
    assert asked.redis.options["ssl_cert_reqs"] == "required"


def test_several_workers_need_both_a_redis_and_a_webhook():
    assert read(WEB_CONCURRENCY="3", REDIS_URL="db", PUBLIC_URL="a.example").workers == 3
    assert read(WEB_CONCURRENCY="3", REDIS_URL="db").workers == 1
    assert read(WEB_CONCURRENCY="3", PUBLIC_URL="a.example").workers == 1


def test_any_secret_becomes_one_that_telegram_takes():
    tokens = {read().secret_token, read(WEBHOOK_SECRET="a+b/c= é").secret_token}
    assert len(tokens) == 2 and all(re.fullmatch(r"[0-9a-f]{64}", token) for token in tokens)


def test_printed_settings_hold_no_secret():
    got = read(
        REDIS_URL="redis://:hunter2@db?password=hunter2", WEBHOOK_SECRET="hunter2", METRICS_TOKEN="hunter2"
    )
    assert "hunter2" not in repr(got) and TOKEN not in repr(got)
