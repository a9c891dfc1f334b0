"""Flattening a spot into the arrays that the kernels walk. Nothing here imports numba."""
