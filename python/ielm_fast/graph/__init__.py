"""The graph of entities: its stored rows, their reduction to nodes and edges, and queries."""
