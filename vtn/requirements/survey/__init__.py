"""What an entry point requires beyond what its module declares: the rules of Vulkan's SPIR-V environment.

The survey is a second walk over the words, made only for a profile that can refuse something. It runs when all ids are
known, so the handlers need no checks of their own.
"""
