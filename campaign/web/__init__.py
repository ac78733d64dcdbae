"""What any request needs: middleware, error pages, Jinja, and forms from schemas."""
