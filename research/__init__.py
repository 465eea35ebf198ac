"""Studies: datasets, training, feature comparison and simulation."""
