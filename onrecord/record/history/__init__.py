"""Corrections, the versions that they make, their notices, and withholding."""
