"""The dashboard for evidence accumulation."""
