"""The service report: one HTML file for a helpline's director."""
