"""Words in context, and the scores of documents."""
