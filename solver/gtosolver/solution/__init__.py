"""Reading a strategy node by node, and the runner that owns a solver."""
