"""HTTP infrastructure for all routes: middleware, errors, rate limits, WebSockets and templates."""
