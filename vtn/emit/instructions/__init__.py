"""The handlers of instructions. Importing a module fills the tables of `vtn.emit.core.emitter`."""
