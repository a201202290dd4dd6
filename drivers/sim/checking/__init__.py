"""Finds what a shader does that is undefined. docs/checking.md says what is found, and how it is graded.

preparing.py   SSA form that hides nothing
compiler.py    adds the checks to a program's steps; arithmetic.py, across.py and sampling.py hold the rules
monitor.py     checks each access to memory; races/ holds it against the other invocations' accesses
interfaces.py  holds images, attributes, targets, stages and sizes against the shader and the profile
values/        follows undefined values to where they matter
report.py      collects the findings of a run, which findings.py puts into words
"""
