"""The handlers of instructions, a folder for each topic."""
