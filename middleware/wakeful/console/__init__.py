"""The web console for counselors, supervisors and admins."""
