"""The panels of AGNES and DIANA."""
