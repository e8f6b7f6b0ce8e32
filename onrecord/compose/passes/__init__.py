"""The passes that turn a parsed note into a document, each for one kind of thing."""
