"""Instructions that belong to particular shader stages."""
