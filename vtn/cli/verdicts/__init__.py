"""The two commands of spirv-caps that read shaders: needs and check."""
