"""The Explore page: walk a solve and study each node."""
