"""What each exercise expects. A check's parameters are the notebook's variables, the answer last."""
