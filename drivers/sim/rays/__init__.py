"""Rays in the simulator (Vulkan, "Ray Traversal"). Each step works on the rays of all lanes at once.

tree.py         finds the boxes that rays pass through
scene.py        finds the candidates of rays in an acceleration structure
searches.py     each lane's ray, its candidate and its committed hit
pipeline.py     runs the six stages, which call each other through binding tables
queries.py, calls.py and hit_objects.py make the steps of the intrinsics
"""
