"""Markdown parsed once into a tree, and the passes over that tree."""
