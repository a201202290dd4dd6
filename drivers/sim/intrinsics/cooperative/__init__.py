"""The intrinsics of cooperative matrices, of the tensors that they are loaded from, and of cooperative vectors."""
