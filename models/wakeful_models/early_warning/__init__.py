"""The quiet signal that a seeker may soon disclose suicidal thoughts or self-harm."""
