"""The commands spirv2nir and spirv-caps, and what nir-sim shares with them."""
