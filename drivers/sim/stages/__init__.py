"""How each kind of shader is launched, and given its inputs."""
