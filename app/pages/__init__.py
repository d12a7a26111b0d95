"""The HTML routes. Pages only read; their scripts make changes through the API."""
