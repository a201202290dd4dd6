"""NIR in, SPIR-V out. `vtn.emit.shader` is the way in."""
