"""From what a caller gives to what a driver runs, in the same way for every driver.

sources.py    paths and modules to translated shaders, with their specialisation constants
signature.py  what a kernel or a pipeline takes, and under which names
binding.py    resources and push constants, checked against a signature
dtypes.py     a shader's types as NumPy's, and whether an array fits a block
vertices.py   vertex buffers, checked against the vertex shader
packing.py    a block from a mapping of its members
"""
