"""The factual benchmarks: the paper's two, its test of the linker, and open stand-ins for them."""
