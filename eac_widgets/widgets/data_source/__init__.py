"""Where a dashboard's rows come from: settings, loading, controls and the Data tab."""
