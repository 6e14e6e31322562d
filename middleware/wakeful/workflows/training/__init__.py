"""Training on a helpline's own conversations."""
