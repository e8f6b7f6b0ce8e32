"""A document as HTML for a page, a feed or a record, and a record's HTML as a document again."""
