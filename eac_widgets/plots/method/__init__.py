"""The five panels of evidence accumulation."""
