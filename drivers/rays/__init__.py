"""What both drivers share of ray tracing: acceleration structures, and the interface of a ray pipeline."""
