"""The numbers by which passes decide what is worth doing. The build gives them to the C core."""

# Promoting or removing one local can free another. Chains of that are cut short, to keep the time linear.
MAX_PROMOTION_ROUNDS = 4

# An aggregate with more vectors than this is zeroed by a loop and copied whole, so that its size costs nothing.
MAX_SPLIT_VECTORS = 256

# A read-only variable whose initializer has more vectors than this becomes constant data.
MAX_SMALL_TABLE = 8

# SSA form can be quadratic: n variables that are live across n breaks need n * n phi sources. A function gets this many
# for each load and store, and some to spare. Past that, each variable that needs more than its share stays in memory.
PHI_SOURCES_PER_ACCESS = 32
SPARE_PHI_SOURCES = 16384
