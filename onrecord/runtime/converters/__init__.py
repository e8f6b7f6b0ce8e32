"""Turning the objects that a script reports into results. Each library has a file."""
