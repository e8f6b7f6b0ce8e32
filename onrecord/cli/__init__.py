"""The command line."""

from onrecord.cli.dispatch import main

__all__ = ["main"]
