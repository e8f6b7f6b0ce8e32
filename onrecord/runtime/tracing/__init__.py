"""Watching what a script reads and writes, so that its results can be cached."""
