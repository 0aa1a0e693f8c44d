"""The Sphinx extensions that are this site's own."""
