"""Data for moderators (hosts): reports of offensive names, an audit log, and daily activity."""
