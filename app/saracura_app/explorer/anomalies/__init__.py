"""The Anomalies tab."""
