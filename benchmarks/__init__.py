"""Speed and quality, measured beside peers."""
