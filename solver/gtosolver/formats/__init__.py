"""Other tools' files: tree configurations, scripts, range libraries and hand histories."""
