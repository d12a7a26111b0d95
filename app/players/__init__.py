"""Player identity: guests, sessions and cookies, names, preferences and group membership."""
