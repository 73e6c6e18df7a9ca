"""The report that Compare and Predict hand out."""
