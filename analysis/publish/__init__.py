"""What is made for others to see: the data set, its manifest and provenance, and the report."""
