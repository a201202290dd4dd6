"""Finds data races, after the Vulkan memory model.

history.py   who last touched each cell of memory
ordering.py  whether barriers and fences order two accesses
signals.py   whether a chain of atomics does
detector.py  holds each access against the history
"""
