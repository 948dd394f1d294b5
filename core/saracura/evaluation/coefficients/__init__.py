"""The coefficients of a linear or logistic model with their errors, worked out from a result on demand."""
