"""Plumbing that any step may use."""
