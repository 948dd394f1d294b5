"""Running work quickly: jobs, worker processes, threads, compiled kernels, and arithmetic as Java does it."""
