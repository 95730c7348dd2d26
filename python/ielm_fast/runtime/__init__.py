"""What both presets run on: threads, batches, devices, sessions and files."""
