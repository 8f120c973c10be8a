"""Everything that reads the disk or asks git. Nothing here writes."""
