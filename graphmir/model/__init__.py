"""The tables that everything else passes around, and the errors."""
