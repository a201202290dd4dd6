"""Tables that tools/generate_spirv.py writes from the Khronos grammars."""
