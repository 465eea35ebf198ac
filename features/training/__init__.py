"""Distillation of the encoder. It depends on inference, never the reverse."""
