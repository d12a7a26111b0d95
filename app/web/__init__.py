"""What every route shares: errors as responses, guards, limits, templates and static files."""
