"""End-to-end deployment checks. Each failure includes a remedy."""
