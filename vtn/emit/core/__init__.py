"""The state of one emission: the shader as it is read, the module as it is written, and the values between."""
