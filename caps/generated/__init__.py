"""Tables that tools/generate_caps.py writes from the Khronos grammar and the Vulkan registry."""
