"""The one typed form in which results cross from a script's process to the generator."""
