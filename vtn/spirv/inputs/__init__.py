"""The forms in which people hold SPIR-V."""
