"""Running a script as a notebook would, and keeping what each cell shows."""
