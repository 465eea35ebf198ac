"""Numbers to beliefs and questions. It knows arrays, and nothing of audio or SQL."""
