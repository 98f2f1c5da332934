"""Many engines behind one stream of packets."""
