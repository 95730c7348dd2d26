"""Components for other frameworks. Each needs its framework installed."""
