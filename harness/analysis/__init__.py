"""What a strategy does and gets wrong: exact odds, the best response, the audit."""
