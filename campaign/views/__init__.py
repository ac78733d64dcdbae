"""The HTML pages, and the forms that they post."""
