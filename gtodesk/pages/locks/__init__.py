"""Locks and the price of an action, beside the explorer's grid."""
