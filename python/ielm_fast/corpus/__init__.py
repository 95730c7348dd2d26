"""Files in, results out: readers, sharded runs, and their exports."""
