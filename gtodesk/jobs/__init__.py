"""The bridge from worker threads to the window."""
