"""The built-in mechanisms, each with the shortcuts that it declares."""
