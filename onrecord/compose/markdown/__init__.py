"""Markdown parsed once into a tree whose nodes know their lines in the source."""
