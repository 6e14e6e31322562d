"""Detection of goodbyes, thanks and closings."""
