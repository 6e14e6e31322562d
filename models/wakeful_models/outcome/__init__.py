"""Whether a session left the seeker better off, and which counselor messages bore on that."""
