"""Every error, interval and test: arrays in, tables out."""
