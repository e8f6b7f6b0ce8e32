"""What a script imports. It runs in the script's process, never in the generator's."""
