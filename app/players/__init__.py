"""Who is playing: guests, their cookies and their settings."""
