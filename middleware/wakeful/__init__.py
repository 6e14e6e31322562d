"""The Wakeful service and command line."""
