"""Words, vectors and spaces."""
