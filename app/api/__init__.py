"""The JSON routes that draw on several features."""
