"""Parts that draw and emit signals."""
