"""Looks for an input on which two shaders differ, by running both on the simulator.

cli.py        nir-diff
api.py        `drivers.compare`: compares two shaders, which sides.py reads, or the result of each pass
inputs/       what the shaders take, and values for it
running/      runs one shader of any stage alone, and gathers its results
judging.py    whether two runs differ by more than rounding and order allow
search.py     tries inputs, and keeps those that reach new blocks
shrinking.py  makes an input small; reducing.py does so for a shader
reports.py    what was found, by name; script.py and drawing.py save it for a real device
"""
