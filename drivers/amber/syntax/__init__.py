"""The parsers of AmberScript and VkScript. Both give a `drivers.amber.model.Script`."""
