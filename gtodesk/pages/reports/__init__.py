"""The Reports page: one spot on many flops."""
