"""The command line."""

from onrecord.cli.arguments import main

__all__ = ["main"]
