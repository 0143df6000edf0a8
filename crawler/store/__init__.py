"""The SQLite database of a run. Only this package knows the schema."""
