"""The site's pages: filling the templates, and what the templates are given."""
