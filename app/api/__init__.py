"""The JSON routes that span several features. The others are in each feature's `routes.py`."""
