"""The commands. Each imports only what it needs, so that it starts quickly and takes little memory."""

import asyncio
import logging
import re
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from importlib.metadata import version
from io import TextIOWrapper
from typing import NoReturn

from cambio_tg.problem import Problem
from cambio_tg.server.environment import names_in_file, read_variables
from cambio_tg.server.logs import start_logging
from cambio_tg.server.process import run_until_stopped
from cambio_tg.server.settings import LIVE_PATH, LOOPBACK, Settings, read_port, read_settings
from cambio_tg.server.typos import check_names

_IDS = "An id is a whole number, positive for a user and negative for a group, as cambio-tg status shows."


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # A group's id with anything after its digits is taken for an unknown option of the whole program.
        about_an_id = self.epilog == _IDS or re.search(r" -\d", message)
        cure = _IDS if about_an_id else f"See {self.prog} --help."
        self.exit(2, f"cambio-tg: {' '.join(message.split())[:300]}. {cure}\n")


def main() -> None:
    arguments = _parser().parse_args()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a title's characters
    try:
        _run(arguments, read_variables())
    except Problem as problem:
        sys.exit(f"cambio-tg: {problem}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="cambio-tg",
        description="Cambio for Telegram. With no command: serve if BOT_TOKEN is set, else playground.",
        epilog="Settings come from the environment, or from a .env file in the current folder.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('cambio-tg')}")
    parser.set_defaults(remove_webhook=False, no_browser=False)
    commands = parser.add_subparsers(dest="command", metavar="command")

    def command(name: str, does: str, epilog: str | None = None) -> ArgumentParser:
        return commands.add_parser(name, help=does, description=does, epilog=epilog, allow_abbrev=False)

    command("serve", "run the bot: by webhook if it has a public URL, else by long polling").add_argument(
        "--remove-webhook", action="store_true", help="when polling, take the updates over from a webhook"
    )
    command(
        "playground", "play in the browser, against a simulated Telegram (on PORT, if that is set)"
    ).add_argument("--no-browser", action="store_true", help="only print the address")
    command("doctor", "check the token, the webhook, the store, the tables and the public URL")
    status = command("status", "show the webhook, the store, recent play and the open tables", _IDS)
    status.add_argument("id", nargs="?", metavar="CHAT", help="show only this chat's tables")
    status.add_argument("--json", action="store_true", help="print JSON, for scripts")
    command("block", "shut a user or a group out", _IDS).add_argument("id", metavar="ID")
    command("unblock", "let a user or a group in again", _IDS).add_argument("id", metavar="ID")
    command("forget", "erase a user, as /forget does", _IDS).add_argument("id", metavar="USER")
    maintenance = command("maintenance", "refuse new games with a message, while running ones finish")
    maintenance.add_argument("switch", choices=("on", "off"))
    maintenance.add_argument("message", nargs="*", default=[], help="what players are told, with on")
    backup = command("backup", "save every table, chat and player to a file")
    backup.add_argument("file", help="the file to write, or - for standard output")
    backup.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    restore = command("restore", "load a backup into the store")
    restore.add_argument("file", help="the file to read, or - for standard input")
    restore.add_argument(
        "--overwrite", action="store_true", help="replace records that the store has already"
    )
    return parser


def _run(arguments: Namespace, variables: dict[str, str]) -> None:
    command = arguments.command or ("serve" if "BOT_TOKEN" in variables else "playground")
    start_logging([], logging.WARNING)
    if arguments.command != "playground":
        check_names(variables, names_in_file())
    if command == "playground":
        run_until_stopped(_playground(read_port(variables), browser=not arguments.no_browser))
        return
    settings = read_settings(variables)
    start_logging(settings.secrets)
    if command == "serve":
        from cambio_tg.server.serve import serve

        serve(settings, remove_webhook=arguments.remove_webhook)
    elif command == "doctor":
        from cambio_tg.operator.doctor import doctor

        sys.exit(0 if asyncio.run(doctor(settings)) else 1)
    elif command == "status":
        from cambio_tg.operator.status import status

        chat = None if arguments.id is None else _read_id(arguments.id)
        print(asyncio.run(status(settings, chat, as_json=arguments.json)))
    elif command == "maintenance":
        from cambio_tg.operator.maintenance import set_maintenance

        _confirm(asyncio.run(set_maintenance(settings, arguments.switch, arguments.message)), settings)
    elif command in ("block", "unblock", "forget"):
        from cambio_tg.operator.blocks import block, forget, unblock

        order = {"block": block, "unblock": unblock, "forget": forget}[command]
        _confirm(asyncio.run(order(settings, _read_id(arguments.id))), settings)
    else:
        from cambio_tg.operator.backups import back_up, restore

        move = back_up if command == "backup" else restore
        report = move(settings, arguments.file, overwrite=arguments.overwrite)
        print(report, file=sys.stderr if arguments.file == "-" else sys.stdout)


def _confirm(report: str, settings: Settings) -> None:
    """Names the store, since without the host's REDIS_URL an order reaches only this machine's file."""
    from cambio_tg.server.stores import describe_store

    print(f"{report}\nStore: {describe_store(settings)}")


def _read_id(text: str) -> int:
    if not re.fullmatch(r"-?[1-9][0-9]{0,15}", text.strip()):
        raise Problem(f"{text[:30]!r} is not an id. {_IDS}")
    return int(text)


async def _playground(port: int, *, browser: bool) -> None:
    from cambio_tg import sandbox
    from cambio_tg.sandbox.playground import serve_playground
    from cambio_tg.server.listener import cannot_listen
    from cambio_tg.server.serve import throwaway_bot

    telegram = sandbox.Telegram(keep_calls=500, inline_mode=True, main_app=LIVE_PATH)
    async with AsyncExitStack() as stack:
        api_url = await stack.enter_async_context(sandbox.serve(telegram))
        await stack.enter_async_context(throwaway_bot(telegram.token, api_url))
        try:
            url = await stack.enter_async_context(serve_playground(telegram, port, hint="/cambio"))
        except OSError as error:
            raise cannot_listen(error, LOOPBACK, port) from None
        print(
            f"The Cambio playground is at {url}\n"
            "It plays against a simulated Telegram, and keeps nothing. Ctrl-C ends it.\n"
            "For real groups, get a token from https://t.me/BotFather, and put BOT_TOKEN=<it> in .env.",
            flush=True,
        )
        if browser:
            # With some browsers this returns only when the browser is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        await asyncio.Event().wait()
