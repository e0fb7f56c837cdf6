"""The plots of confidence, stability and the evidence for k."""
