"""Makes each page of docs/reference from its source."""
