"""The report's sections. Each turns the gathered facts into words, tables and charts."""
