"""What a page can hold, as types. Only `html` knows how they are spelled, and it reads them too."""
