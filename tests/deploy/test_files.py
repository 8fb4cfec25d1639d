"""Each platform's file, against the settings that the code reads."""

import json
import re
import subprocess
import sys
import tomllib
from itertools import pairwise

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from redis import Redis
from ruamel.yaml import YAML

from cambio_tg.server.settings import VARIABLES, read_settings
from cambio_tg.store.embedded import data_file
from tests.harness.processes import ROOT, RedisServer

TOKEN = {"BOT_TOKEN": "123456:example"}
SERVE = "cambio-tg serve"


def text(name):
    return (ROOT / name).read_text()


def yaml(name):
    return YAML(typ="safe").load(text(name))


def hosted(given, told):
    """The settings from what a file gives, and from what its platform tells."""
    assert given.keys() <= set(VARIABLES)
    settings = read_settings(given | told)
    settings.refuse_fallbacks_on_a_platform()
    return settings


def test_the_list_of_variables_is_what_the_code_reads():
    asked = set()

    class Watched(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    read_settings(Watched(TOKEN))
    assert asked | TOKEN.keys() == set(VARIABLES)


def test_the_example_and_the_manual_name_every_variable_and_no_other():
    assert set(re.findall(r"^(?:# )?([A-Z_]+)=", text(".env.example"), re.MULTILINE)) == set(VARIABLES)
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", text("docs/operating.md"), re.MULTILINE)) == set(VARIABLES)


def test_heroku_asks_only_for_the_token_and_attaches_a_redis_that_persists():
    app = json.loads(text("app.json"))
    asked = [name for name, how in app["env"].items() if how.get("required", True) and "generator" not in how]
    (addon,) = app["addons"]
    given = dict.fromkeys(app["env"], "a.example") | TOKEN | {f"{addon['as']}_URL": "rediss://:p@db:1"}
    assert asked == ["BOT_TOKEN"] and addon["plan"].startswith("heroku-redis:premium")
    assert hosted(given, {"DYNO": "web.1", "WEB_CONCURRENCY": "2"}).workers == 2
    assert [f"{kind}: {SERVE}" for kind in app["formation"]] == text("Procfile").splitlines()


def test_render_asks_only_for_the_token_and_attaches_a_store_that_persists_and_does_not_evict():
    web, store = yaml("render.yaml")["services"]
    entries = {entry["key"]: entry for entry in web["envVars"]}
    assert [name for name, entry in entries.items() if entry.get("sync") is False] == ["BOT_TOKEN"]
    link = {"type": store["type"], "name": store["name"], "property": "connectionString"}
    assert entries["REDIS_URL"]["fromService"] == link
    assert (store["maxmemoryPolicy"], store["ipAllowList"]) == ("noeviction", [])
    assert "free" not in (web["plan"], store["plan"])
    assert (web["startCommand"], web["healthCheckPath"]) == (SERVE, "/healthz")
    told = {"RENDER": "true", "RENDER_EXTERNAL_URL": "https://a.onrender.com"}
    assert hosted(dict.fromkeys(entries, "x") | TOKEN, told).host == "0.0.0.0"


def image_variables():
    return dict(
        pair.split("=") for pair in re.search(r"^ENV (.*)", text("deploy/Dockerfile"), re.M)[1].split()
    )


def test_fly_routes_to_the_bots_port_never_stops_it_and_gives_it_time_to_exit():
    fly = tomllib.loads(text("deploy/fly.toml"))
    service = fly["http_service"]
    settings = hosted(image_variables() | fly["env"] | TOKEN | {"REDIS_URL": "db"}, {"FLY_APP_NAME": "a"})
    assert (settings.host, settings.port) == ("0.0.0.0", service["internal_port"])
    assert service["auto_stop_machines"] == "off" and service["checks"][0]["path"] == "/healthz"
    assert fly["kill_signal"] == "SIGTERM" and fly["kill_timeout"] > 5


def test_the_image_runs_the_bot_on_our_python_from_files_that_reach_the_build():
    dockerfile = text("deploy/Dockerfile")
    copied = {name for line in re.findall(r"^COPY (.*)", dockerfile, re.M) for name in line.split()[:-1]}
    assert copied == set(re.findall(r"^!(.*)", text(".dockerignore"), re.M))
    assert all((ROOT / name).exists() for name in copied)
    assert f"FROM python:{text('.python-version').strip()}-" in dockerfile
    assert json.loads(re.search(r"^CMD (.*)", dockerfile, re.M)[1]) == SERVE.split()
    assert f"EXPOSE {read_settings(image_variables() | TOKEN).port}" in dockerfile


@pytest.mark.skipif(
    sys.platform != "linux", reason="the image is Linux, and the data folder differs elsewhere"
)
def test_the_image_keeps_the_embedded_store_on_a_volume_that_its_user_owns(monkeypatch):
    dockerfile = text("deploy/Dockerfile")
    volume, user = (re.search(rf"^{word} (.*)", dockerfile, re.M)[1] for word in ("VOLUME", "USER"))
    monkeypatch.setenv("HOME", f"/home/{user}")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert data_file(1).is_relative_to(volume)
    assert re.search(rf"^USER {user}$.*^RUN mkdir -p {volume}$.*^VOLUME", dockerfile, re.M | re.S)
    assert f"-v cambio-data:{volume} " in text("docs/hosting.md")


def test_the_compose_file_fits_its_published_schema():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    checked = subprocess.run([*check, ROOT / "deploy/compose.yaml"], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_compose_joins_the_bot_to_a_redis_that_persists_and_does_not_evict(tmp_path):
    services = yaml("deploy/compose.yaml")["services"]
    settings = hosted(services["bot"]["environment"] | TOKEN, {})
    assert services["bot"]["ports"][0].endswith(f":{settings.port}")
    redis = services[settings.redis.options["host"]]
    assert redis["volumes"] == ["redis-data:/data"]
    options = [f"{name[2:]} {value}" for name, value in pairwise(redis["command"]) if name.startswith("--")]
    with RedisServer(tmp_path, *options) as server, Redis.from_url(server.url) as client:
        assert (client.info()["aof_enabled"], client.info()["maxmemory_policy"]) == (1, "noeviction")


def pins(name):
    return dict(re.findall(r"^([\w.-]+)==(\S+)", text(name), re.M))


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
def test_the_pins_satisfy_pyproject_and_name_no_index(name):
    project = tomllib.loads(text("pyproject.toml"))
    wanted = project["project"]["dependencies"] + (
        project["dependency-groups"]["dev"] if "dev" in name else []
    )
    for requirement in map(Requirement, wanted):
        assert pins(name)[canonicalize_name(requirement.name)] in requirement.specifier, "run: make pins"
    assert pins("requirements.txt").items() <= pins(name).items()
    assert "http:" not in text(name) and "https:" not in text(name)


def test_the_platforms_install_the_command_that_the_procfile_runs():
    assert "-e ." in text("requirements.txt").splitlines()
    assert SERVE.split()[0] in tomllib.loads(text("pyproject.toml"))["project"]["scripts"]


def test_the_platforms_run_the_bot_and_its_store_near_amsterdam():
    assert [service["region"] for service in yaml("render.yaml")["services"]] == ["frankfurt"] * 2
    assert tomllib.loads(text("deploy/fly.toml"))["primary_region"] == "ams"
    assert "heroku create --region eu" in text("docs/hosting.md")
