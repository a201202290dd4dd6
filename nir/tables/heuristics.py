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

# A shader can be written to need a round of the optimiser for each of its branches. This keeps the time linear.
MAX_ROUNDS = 128

# Rules that rewrite one instruction more often than this are taken to be going round in a circle.
MAX_REWRITES = 1000

# An if becomes selects when its arms cost no more than this together. Most instructions cost 1, and moves nothing.
MAX_SELECT_COST = 12
MAX_HINTED_SELECT_COST = 256

# What an arm knows of its condition goes to this many uses of it, and through this many levels of and, or and not.
MAX_CONDITION_USES = 64
MAX_CONDITION_DEPTH = 2

# Two ifs that have one condition merge, unless this many phis stand between them.
MAX_MERGED_PHIS = 64

# The arms of an if are searched this far for what they have in common.
MAX_SHARED_SEARCH = 32

# A loop with more breaks and continues than this keeps them, since each would nest what follows it one level deeper.
MAX_JUMPS = 128

# A loop is unrolled if all of its trips cost no more than this for each of the machine's `max_unroll_iterations`, and
# each trip leaves no more than so many breaks. A hint lifts both conditions, but not the two limits that follow.
UNROLL_COST_PER_TRIP = 31
MAX_UNROLLED_BREAKS = 1
MAX_UNROLLED_TRIPS = 1024
MAX_UNROLLED_NODES = 1 << 16

# A component that only loops within loops need takes a walk for each to find. Past this many, no vector shrinks.
MAX_COMPONENT_WALKS = 16

# A load or a store looks back past this many others for one that it repeats.
MAX_MEMORY_SEARCH = 64

# The name of a variable that is split off from another is cut to this many bytes.
MAX_PART_NAME = 128
