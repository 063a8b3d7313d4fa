"""Tunes the bundled multilingual model to match prompts with skills."""
