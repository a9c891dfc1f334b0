"""The Train page: playing against a solution, painting ranges, and finding leaks."""
