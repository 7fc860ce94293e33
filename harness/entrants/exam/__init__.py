"""Trying a user's entry: does it fail, does it see its board, and which `as` fits?"""
