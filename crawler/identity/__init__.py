"""Who each name is: the map from credits to artists, and resolving names to ids."""
