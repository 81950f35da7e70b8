"""One function a user task. Each takes a session first, and is a method of `graphmir.open()`."""
