"""The `embedlab` command."""

import argparse
import sys
from collections.abc import Sequence

from embedlab.data import catalog


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except (OSError, ValueError) as error:
        print(f"embedlab: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="embedlab", description="Study culture with word embeddings."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    data = commands.add_parser("data", help="list, download or add outside data")
    actions = data.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("list", help="show the catalog").set_defaults(run=_list_data)
    get = actions.add_parser("get", help="download entries into the cache")
    get.add_argument("names", nargs="+", metavar="NAME")
    get.set_defaults(run=_get_data)
    add = actions.add_parser("add", help="put a file that you got by hand into the cache")
    add.add_argument("name", metavar="NAME")
    add.add_argument("file", metavar="FILE")
    add.set_defaults(run=lambda o: print(f"{o.name} is on hand: {catalog.add(o.name, o.file)}"))
    return parser


def _list_data(_: argparse.Namespace) -> None:
    for name, entry in catalog.catalog().iterrows():
        print(f"{name:28}{entry['kind']:10}{entry['status']:20}{entry['about'].split('. ')[0]}")
    print(f"\nThe cache is {catalog.home()}")


def _get_data(options: argparse.Namespace) -> None:
    for name in options.names:
        built_in = "file" not in catalog.entry(name)
        print(f"{name} is built in." if built_in else f"{name} is on hand: {catalog.fetch(name)}")
