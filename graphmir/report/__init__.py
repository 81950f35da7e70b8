"""Tables to figures and self-contained pages."""
