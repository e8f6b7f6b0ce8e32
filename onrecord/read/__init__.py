"""Step one: content/ becomes a Series of Notes."""
