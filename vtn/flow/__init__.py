"""Functions and their control flow: find the blocks, analyse the graph, and emit it as ifs and loops."""
