"""The dashboard for AGNES and DIANA."""
