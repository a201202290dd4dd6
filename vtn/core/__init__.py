"""The translator's state, its id tables, types and values, and the walk over instructions."""
