"""Discounted CFR and exact best responses, on vectorised kernels."""
