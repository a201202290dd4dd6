"""Looking inside a run: traces, watches, callbacks and coverage.

While something observes, a kernel's twin runs in its place. The twin is the shader as translated, with no pass run and
with a `debug_break` wherever an observer has a probe. So a run that nothing observes pays nothing. The checks are made
by a rehearsal without probes, which may be repeated, so the findings are the usual ones and each probe sees one run.

session.py    the simulator's methods, which make the twins; twins.py runs them
probes.py     the twin's NIR; which line and which invocation a lane is at
listing.py    the source line of each instruction
variables.py  the names and values of variables
spirv.py      what a module's debug information adds to its NIR
tracing.py, watching.py and coverage.py are the observers.
"""
