"""What runs inside a script's process, and never in the generator's."""
