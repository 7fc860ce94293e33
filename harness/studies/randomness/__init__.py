"""Does randomness help?"""
