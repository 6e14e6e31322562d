"""`wakeful evaluate risk --sweep`: misses and false alerts at every threshold, from one run."""
