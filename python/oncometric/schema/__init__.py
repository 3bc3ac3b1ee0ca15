"""What is stored and shown, as types.

These declarations are the file format. They hold no defaults, so a file that lacks a field is refused. The classes
in `model/` and `learners/` add behaviour to them, and never a field.
"""
