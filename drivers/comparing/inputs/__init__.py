"""What two shaders take, and values for it.

data.py      a datum is one buffer, image or stage input, as bytes with a type; a case has bytes for each
plan.py      finds the data of two shaders; varyings.py those that differ from one invocation to the next
filling.py   makes and mutates cases
pins.py      the values that the user fixes by name
"""
