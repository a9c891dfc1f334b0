"""PioSOLVER's text protocol, so that existing scripts can drive this solver."""
