"""Jobs a second of many engines behind the stream port."""
