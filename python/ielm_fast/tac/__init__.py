"""The TAC KBP tasks: entity linking, slot filling, and entity discovery and linking."""
