"""From anchors to axes: projection, reliability, validation, scales and WEAT."""
