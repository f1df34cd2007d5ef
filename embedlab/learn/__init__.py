"""Whatever trains."""
