"""NIR's opcodes, intrinsics and slots, each stated once."""
