"""A simulated Telegram on a real socket, with a group of friends, and real bots to start against it."""

import re
import subprocess
from contextlib import AsyncExitStack

from prometheus_client.parser import text_string_to_metric_families

from cambio_tg.sandbox import TOKEN, Telegram, serve
from tests.harness.processes import COMMAND, Bot, Process, RedisServer, free_port, need

BOT_ID = int(TOKEN.partition(":")[0])
# Ends a REDIS_URL where a test counts answers or warnings: a busy machine must not pass for a failed Redis.
PATIENT = "?socket_timeout=600&timeout=600"


class Scene(AsyncExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.tg = folder, Telegram()
        self.anna, self.ben, self.cleo = (self.tg.add_user(name) for name in ("Anna", "Ben", "Cleo"))
        self.group = self.add_group()

    async def __aenter__(self):
        self.api_url = await self.enter_async_context(serve(self.tg))
        return self

    def add_group(self):
        group = self.tg.add_group("Friends", [self.anna, self.ben, self.cleo], admins=[self.anna])
        self.tg.add_bot(group, by=self.anna)
        return group

    async def bot(self, **variables):
        return await self.enter_async_context(Bot(self.folder, self.api_url, **variables))

    def redis(self, *options, **more):
        return self.enter_context(RedisServer(self.folder, *options, **more))

    def certificate(self):
        """The files of a key, and of its self-signed certificate for loopback."""
        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        request = (
            "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
        )
        command = [need("openssl"), *request.split(), "-keyout", key, "-out", certificate]
        subprocess.run(command, check=True, capture_output=True)
        return key, certificate

    def redis_with_tls(self, *options):
        """Gives the server, with a self-signed certificate and no plain port, and the certificate's file."""
        key, certificate = self.certificate()
        files = (f'tls-key-file "{key}"', f'tls-cert-file "{certificate}"')
        return self.redis("port 0", "tls-port {port}", "tls-auth-clients no", *files, *options), certificate

    async def run(self, *arguments, **variables):
        """Runs a command to its end, and gives its exit status and its output."""
        usual = {"BOT_TOKEN": TOKEN, "BOT_API_URL": self.api_url, "HOST": "127.0.0.1", "PORT": free_port()}
        process = Process(self.folder, [*COMMAND, *arguments], **usual | variables)
        return await process.run(), process.output

    async def refusal(self, *arguments, **variables):
        """The one line with which a command stops."""
        status, output = await self.run(*arguments, **variables)
        assert status == 1, output
        assert output.startswith("cambio-tg: ") and output.count("\n") == 1, output
        assert TOKEN.partition(":")[2] not in output
        return output

    async def examine(self, **variables):
        """What the doctor says, by subject."""
        status, output = await self.run("doctor", **variables)
        lines = [re.fullmatch(r"(\w+) +(.{12}) (.+)", line).groups() for line in output.splitlines()]
        assert status == any(verdict == "FAIL" for verdict, _, _ in lines)
        assert TOKEN not in output
        return {subject.strip(): f"{verdict}: {text}" for verdict, subject, text in lines}

    async def open_lobby(self, group=None):
        self.tg.say(self.anna, group or self.group, "/cambio")
        return await self.shows("Anna", group=group)

    async def join(self, user, group=None):
        """Taps Join, and waits until the lobby shows it."""
        tap = self.tap_join(user, await self.shows("Anna", group=group))
        await self.shows(user.name, group=group)
        return tap

    def tap_join(self, user, lobby, **options):
        return self.tg.tap(user, lobby, _join_label(lobby), **options)

    async def shows(self, *names, group=None):
        def lobby_with_them(message):
            return _join_label(message) and all(name in message.text for name in names)

        return await (group or self.group).wait_for(lobby_with_them)

    def calls(self, method):
        return [call for call in self.tg.calls if call.method == method]


def _join_label(message):
    return next((label for label in message.labels if "Join" in label), None)


async def scrape(bot):
    headers = {"Authorization": f"Bearer {bot.variables['METRICS_TOKEN']}"}
    status, text = await bot.request("GET", "/metrics", headers=headers)
    assert status == 200
    return samples(text)


def samples(text):
    """The values in `/metrics` that have no label, by name."""
    families = text_string_to_metric_families(text)
    return {each.name: each.value for family in families for each in family.samples if not each.labels}
