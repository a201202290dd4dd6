"""The handlers that most modules need, a module a topic. vtn.rare loads the others on demand."""
