"""Statistics, worked out from the games themselves."""
