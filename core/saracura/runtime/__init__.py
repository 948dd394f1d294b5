"""What every layer needs in order to run: errors, numbers, compiled kernels, jobs and worker processes."""
