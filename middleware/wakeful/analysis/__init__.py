"""Live and batch analysis. The service and `wakeful analyze` share this code."""
