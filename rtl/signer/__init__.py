"""The hash option: key slots, and scripts that join them to SHA-512 and to the engine."""
