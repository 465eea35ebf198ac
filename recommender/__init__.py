"""The domain: emotions, the library, its sources, the ask-answer loop and ranking."""
