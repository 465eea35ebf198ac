"""The database: its tables, and plain functions that read and write them on a connection."""
