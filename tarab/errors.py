"""The failures that Tarab expects. Every layer may import this module, and it imports nothing."""


class TarabError(Exception):
    """An expected failure. Its message is one sentence, with the cause and the remedy."""


class AudioError(TarabError):
    """A file can't be analysed. The message gives the cause, and the caller names the file."""
