"""List the catalogue's tables, with their creators and terms."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(arguments: Namespace) -> None:
    from occdash.tables.catalogue.credits import credits_markdown

    print(credits_markdown().rstrip())
