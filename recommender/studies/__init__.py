"""A researcher's own study: its design, its questionnaire, and a participant's way through it."""
