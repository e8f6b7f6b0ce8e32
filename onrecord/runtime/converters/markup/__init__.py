"""HTML that a script made: what is understood is kept, made safe, and the rest is refused."""
