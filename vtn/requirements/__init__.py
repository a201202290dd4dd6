"""What a module needs of a profile, and the gate that holds the two against each other."""
